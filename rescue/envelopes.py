"""Opening locked folders. See "Envelopes" and "The local ledger" in format.md."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from blocks import Blocks
from chapters import Chapters
from encoding import Reader
from primitives import Kdf, frame, unseal
from problems import Damaged, Problems
from records import ERASURES, FADING, FOLDER_KEY, FORGETTING, SETTINGS, Envelope, Record


@dataclass
class View:
    """Records, as the folder keys at hand show them."""

    records: dict[bytes, Record] = field(default_factory=dict)
    # For each record that belongs under a folder key, whether or not it shows, that key's id.
    sealed: dict[bytes, bytes] = field(default_factory=dict)
    # By the id of a key: the edits that are under it, and the records that wait for it.
    edits: dict[bytes, set[bytes]] = field(default_factory=lambda: defaultdict(set))
    waiting: dict[bytes, set[bytes]] = field(default_factory=lambda: defaultdict(set))


def is_item(record: Record) -> bool:
    """Whether it has a place in the tree, as folders do too."""
    return record.type not in (SETTINGS, FOLDER_KEY) and not record.is_purged()


class Opener:
    """Holds the folder keys that have been unwrapped."""

    def __init__(self, vault_id: bytes, blocks: Blocks, problems: Problems) -> None:
        self.vault_id, self.blocks, self.problems = vault_id, blocks, problems
        self.keys: dict[bytes, bytes] = {}

    def unwrap(self, wraps: list[bytes], passwords: Iterable[bytes]) -> None:
        """Takes keys in, if one of the passwords opens one of the wraps."""
        for password in passwords:
            for wrap in map(Reader, wraps):
                try:
                    id, kdf, salt = wrap.id(), Kdf.read(wrap), wrap.take(16)
                    kek = kdf.stretch(frame(b"folder-kek-v1", password), salt)
                    key = self.keys[id] = self._unseal(kek, wrap.blob(), id)
                    for former, box in wrap.each(Reader.sealed) if wrap.has_more() else []:
                        self.keys[former] = self._unseal(key, box, former)
                    return
                except Damaged:
                    continue

    def _unseal(self, under: bytes, box: bytes, id: bytes) -> bytes:
        return unseal(under, box, b"folder-key-v1", self.vault_id, id)

    def view(self, shared: dict[bytes, Record], local: dict[bytes, Record]) -> View:
        view = View()
        for id in shared | local:
            # The first says where the record belongs.
            stored = [each[id] for each in (local, shared) if id in each and is_item(each[id])]
            if not stored:
                continue
            if any(envelope.fades for envelope in stored[0].in_force()):
                self.problems.add(f"The fading item {id.hex()} is left out: only Coffer opens it.")
                continue
            self._show(stored, view)
        return view

    def own_trash(self, copies: list[Record]) -> View:
        """A copy is what a purge took, so no purge has a hold on it."""
        view = View()
        for copy in filter(is_item, copies):
            earlier = view.records.pop(copy.id, None)
            self._show([copy.without(ERASURES)], view)
            # What a later copy has forgotten stays in an earlier one.
            both = (view.records.get(copy.id), earlier)
            found = [each.without([FORGETTING]) for each in both if each]
            if found:
                view.records[copy.id] = found[0].merged(found[-1])
        return view

    def _show(self, stored: list[Record], view: View) -> None:
        record, *copies = map(self._opened, stored)
        for copy in copies:
            known = copy.seen_by(FADING) | record.edits.keys()
            record = record.merged(copy.without(ERASURES, known))
        if record.changes() and not record.is_purged():
            view.records[record.id] = record

        if locks := [each.lock for each in stored[0].in_force() if each.lock]:
            view.sealed[record.id] = max(locks, key=self.keys.__contains__)
        shown = record.open_edits() | record.overruled
        for each in stored:
            # A device that had not heard of the lock leaves its change beside the envelope.
            for key in {envelope.lock for envelope in each.in_force() if envelope.lock}:
                view.edits[key] |= each.open_edits()
            for envelope in each.envelopes:
                if envelope.lock and not envelope.fades and (edits := each.unsettled(envelope)):
                    view.edits[envelope.lock] |= edits
                    if envelope.lock not in self.keys and not edits <= shown:
                        view.waiting[envelope.lock].add(record.id)

    def _opened(self, stored: Record) -> Record:
        """What lies in the open, merged with what is in the envelopes that open."""
        record = replace(stored, envelopes=[])
        for envelope in stored.envelopes:
            try:
                if inner := self._inner(stored, envelope):
                    record = record.merged(inner)
            except Damaged as error:
                self.problems.add(f"An envelope of record {stored.id.hex()} is lost: {error}.")
        return record

    def _inner(self, stored: Record, envelope: Envelope) -> Record | None:
        if envelope.fades or envelope.lock is None or envelope.lock not in self.keys:
            return None
        key = self.keys[envelope.lock]
        data = unseal(key, envelope.body, b"envelope-v1", self.vault_id, stored.id)
        label = b"envelope-chapter-v1"
        rows = (unseal(key, each, label, self.vault_id, stored.id) for each in envelope.chapters)
        inner = Record.read(data, self.blocks, Chapters(rows, self.problems))
        return replace(inner, overruled=envelope.edits) if envelope.level == 0 else inner
