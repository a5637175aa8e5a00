"""Records, how they merge, and what they say. See "Records" in format.md."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from blocks import Blocks, Stream
from chapters import Chapters
from encoding import Reader
from primitives import derived
from problems import Damaged

ERASED, CHANGE, TRASH, PURGE, MOVE, WITHDRAWAL, FADING, FORGETTING = range(8)
ERASURES = (PURGE, MOVE, WITHDRAWAL, FADING)
CLEARED, OPEN, SEALED, FILE, COUNTER, LATEST = range(6)
FOLDER, ENVELOPE, FOLDER_KEY, SETTINGS = b"folder", b"envelope", b"folder-key", b"settings"


def is_derived(edit: bytes) -> bool:
    """Whether an edit comes from a sidecar, and so yields to all that a person does."""
    return edit.startswith(b"derived\0")


class Value(NamedTuple):
    field: bytes
    replaces: list[bytes]
    form: int
    data: bytes
    # Those of its edit: the number, the time and the id.
    number: int
    time: int
    id: bytes

    def rank(self) -> tuple[bool, bytes, int, int, bytes]:
        counter = self.data if self.form == COUNTER else b""
        return self.form != CLEARED, counter, self.number, self.time, self.id

    def makes_version(self) -> bool:
        return self.form != COUNTER or len(self.data) == 8

    def mark(self) -> bytes:
        return derived(b"value-v1", self.id + self.field)

    def generation(self) -> int:
        """How often a file's content has been encrypted anew."""
        if self.form != FILE:
            return 0
        reader = Reader(self.data)
        reader.id(), reader.time(), reader.sealed()
        return reader.number() if reader.has_more() else 0


class Edit(NamedTuple):
    number: int
    time: int
    id: bytes
    kind: int
    values: list[Value]
    saw: frozenset[bytes] = frozenset()
    # The record that a move made of this one.
    successor: bytes | None = None
    # The marks of the values that a forgetting leaves.
    spared: frozenset[bytes] = frozenset()

    @staticmethod
    def read(reader: Reader) -> "Edit":
        id, kind = reader.id(), reader.byte()
        if kind == ERASED:
            return Edit(0, 0, id, kind, [])
        if kind > FORGETTING:
            raise Damaged("it has an edit of an unknown kind")
        number, time = reader.number(), reader.time()
        if kind == CHANGE:
            values = reader.each(
                lambda r: Value(r.blob(), r.each(Reader.id), r.byte(), r.blob(), number, time, id)
            )
            return Edit(number, time, id, kind, values)
        saw = frozenset(reader.each(Reader.id))
        if kind == FORGETTING:
            return Edit(number, time, id, kind, [], saw, spared=frozenset(reader.each(Reader.id)))
        return Edit(number, time, id, kind, [], saw, reader.id() if kind == MOVE else None)

    def is_readable(self, streams: dict[bytes, Stream]) -> bool:
        files = (Reader(value.data).id() for value in self.values if value.form == FILE)
        return all(id in streams and streams[id].is_here() for id in files)

    def merged(self, other: "Edit", streams: dict[bytes, Stream]) -> "Edit":
        """Copies that tie here say the same, so a reader need not rank them further."""

        def rank(edit: Edit) -> tuple[int, bool, int, int, int, int]:
            generation = max((value.generation() for value in edit.values), default=0)
            size = sum(len(value.data) + 16 * len(value.replaces) for value in edit.values)
            return (
                len(edit.values),
                edit.is_readable(streams),
                generation,
                size,
                -edit.number,
                edit.time,
            )

        return max(self, other, key=rank)._replace(saw=self.saw | other.saw)


class Envelope(NamedTuple):
    placement: bytes
    # The id of a folder key.
    lock: bytes | None
    fades: bool
    level: int
    edits: frozenset[bytes]
    body: bytes
    # Each is a sealed row.
    chapters: tuple[bytes, ...] = ()

    @staticmethod
    def read(reader: Reader) -> "Envelope":
        placement, lock = reader.id(), reader.optional(Reader.id)
        fade = reader.optional(lambda r: (r.id(), r.time()))
        level, edits = reader.number(), frozenset(reader.each(Reader.id))
        reader.each(Reader.id), reader.byte(), reader.each(Reader.id)
        return Envelope(placement, lock, fade is not None, level, edits, reader.blob())


def skip_note(reader: Reader) -> None:
    """A media note says nothing that the file does not."""
    reader.id(), reader.blob(), reader.optional(Reader.id)


@dataclass
class Record:
    id: bytes
    type: bytes
    edits: dict[bytes, Edit] = field(default_factory=dict)
    streams: dict[bytes, Stream] = field(default_factory=dict)
    envelopes: list[Envelope] = field(default_factory=list)
    overruled: frozenset[bytes] = frozenset()

    @staticmethod
    def read(data: bytes, blocks: Blocks, chapters: Chapters) -> "Record":
        reader = Reader(data)
        record = Record(reader.id(), reader.blob())
        record.edits = {edit.id: edit for edit in reader.each(Edit.read) if edit.kind != ERASED}
        record.streams = {each.id: each for each in reader.each(lambda r: Stream.read(r, blocks))}
        if reader.has_more():
            reader.each(skip_note)
        if reader.has_more():
            record.envelopes = reader.each(Envelope.read)
            record.overruled = frozenset(reader.each(Reader.id))
        if reader.has_more():
            reader.each(lambda r: r.take(8 + 32))
        if reader.has_more():
            record._read_chapters(reader, chapters)
        return record

    def _read_chapters(self, reader: Reader, chapters: Chapters) -> None:
        own, *sealed = reader.each(lambda r: r.each(Reader.id)) or [[]]
        chapters.add(reader.each(Reader.blob))
        for content in chapters.find(own, self.id):
            self.edits |= {edit.id: edit for edit in Reader(content).each(Edit.read)}
        self.envelopes = [
            envelope._replace(chapters=tuple(chapters.find(ids, self.id)))
            for envelope, ids in zip(self.envelopes, sealed, strict=False)
        ]

    def merged(self, other: "Record") -> "Record":
        """An envelope that others cover is kept, since it adds nothing to what they say."""
        edits, streams = dict(self.edits), dict(self.streams)
        for id, stream in other.streams.items():
            known = streams.get(id, stream)
            extents = list(dict.fromkeys(known.extents + stream.extents))
            streams[id] = replace(known, extents=extents)
        for id, edit in other.edits.items():
            edits[id] = edits[id].merged(edit, streams) if id in edits else edit
        type = other.type if self.type == ENVELOPE else self.type
        envelopes = list(dict.fromkeys(self.envelopes + other.envelopes))
        both = Record(self.id, type, edits, streams, envelopes, self.overruled | other.overruled)
        both._reduce()
        return both

    def _reduce(self) -> None:
        for id in self.overruled - self.open_edits():
            self.edits.pop(id, None)
        faded = self.seen_by(FADING)
        for id in faded & self.edits.keys():
            kept = [each for each in self.edits[id].values if each.field in (b"title", b"parent")]
            self.edits[id] = self.edits[id]._replace(values=kept)
        for forgetting in [edit for edit in self.edits.values() if edit.kind == FORGETTING]:
            for id in forgetting.saw & self.edits.keys():
                kept = [each for each in self.edits[id].values if each.mark() in forgetting.spared]
                self.edits[id] = self.edits[id]._replace(values=kept)
        standing = (each for each in self.envelopes if each.placement not in self.overruled)
        if sealed := {id for each in standing for id in self.unsettled(each)}:
            for id in (sealed | faded) & self.open_edits():
                del self.edits[id]
        if self.envelopes and self.changes() <= self.seen_by(*ERASURES):
            for id in self.changes():
                del self.edits[id]

    def without(self, kinds: Container[int] = (), ids: Container[bytes] = ()) -> "Record":
        kept = (edit for edit in self.edits.values() if edit.kind not in kinds)
        return replace(self, edits={edit.id: edit for edit in kept if edit.id not in ids})

    def values(self) -> list[Value]:
        """Every value that it ever had, the oldest first."""
        return [value for edit in sorted(self.edits.values()) for value in edit.values]

    def heads(self) -> dict[bytes, list[Value]]:
        """The heads of each field, the highest first."""
        values = self.values()
        replaced = {(value.field, id) for value in values for id in value.replaces}
        heads = defaultdict(list)
        for value in sorted(values, key=Value.rank, reverse=True):
            if (value.field, value.id) not in replaced:
                heads[value.field].append(value)
        # A derived value counts only where there is no other.
        return {
            field: [head for head in each if not is_derived(head.id)] or each
            for field, each in heads.items()
        }

    def present(self) -> dict[bytes, Value]:
        highest = (heads[0] for heads in self.heads().values())
        return {value.field: value for value in highest if value.form != CLEARED}

    def locks(self) -> set[bytes]:
        """The ids of the keys that a folder is locked with."""
        heads = self.heads().get(b"lock", []) if self.type == FOLDER else []
        return {head.data for head in heads if head.data}

    def changes(self) -> set[bytes]:
        return {id for id, edit in self.edits.items() if edit.kind == CHANGE}

    def open_edits(self) -> set[bytes]:
        return {id for id, edit in self.edits.items() if edit.kind not in ERASURES}

    def seen_by(self, *kinds: int) -> set[bytes]:
        return {id for edit in self.edits.values() if edit.kind in kinds for id in edit.saw}

    def unsettled(self, envelope: Envelope) -> frozenset[bytes]:
        """The edits for the sake of which an envelope is kept."""
        edits = envelope.edits - self.seen_by(FADING)
        return edits - self.overruled if envelope.level == 0 else edits

    def in_force(self) -> list[Envelope]:
        standing = [each for each in self.envelopes if each.placement not in self.overruled]
        return standing if standing or self.changes() else self.envelopes

    def is_purged(self) -> bool:
        return self._has(*ERASURES) and self._all_seen_by(*ERASURES)

    def is_trashed(self) -> bool:
        return self._has(FADING) or (self._has(TRASH) and self._all_seen_by(TRASH, *ERASURES))

    def _has(self, *kinds: int) -> bool:
        return any(edit.kind in kinds for edit in self.edits.values())

    def _all_seen_by(self, *kinds: int) -> bool:
        changes = self.changes().union(*map(self.unsettled, self.envelopes))
        return all(map(is_derived, changes - self.seen_by(*kinds)))


def merge_into(records: dict[bytes, Record], record: Record) -> None:
    records[record.id] = records[record.id].merged(record) if record.id in records else record
