"""A vault's keys, and the records in its roots and segments. See "Slots" and "Roots"."""

from dataclasses import dataclass, field
from itertools import filterfalse, takewhile
from typing import NamedTuple

from blocks import ROOT, Blocks, Heap, Stream
from chapters import Chapters, is_chapter
from encoding import Reader
from format1 import migrate
from primitives import derive, frame, mac, unseal
from problems import DAMAGED, Damaged, Failure, Problems
from records import Record, merge_into

FORMAT_2 = b"\x82\x00"
KEPT_COPY = 0
CAUSES = (
    "purged",
    "made device-only",
    "made fading",
    "locked",
    "encrypted anew",
    "history forgotten",
)


@dataclass
class Keys:
    vault_id: bytes
    naming: bytes
    epochs: dict[bytes, bytes]

    @staticmethod
    def from_slot(slot: Reader, kek: bytes) -> "Keys":
        id = slot.id()
        naming = unseal(kek, slot.blob(), b"naming-key-v1", id)
        wrapped = slot.each(Reader.sealed)
        epochs = {epoch: unseal(kek, key, b"vault-key-v1", id, epoch) for epoch, key in wrapped}
        return Keys(id, naming, epochs)

    def local(self, device_key: bytes) -> "Keys":
        def bound(key: bytes) -> bytes:
            return derive(frame(key, device_key), b"device-bound-v1")

        epochs = {epoch: bound(key) for epoch, key in self.epochs.items()}
        return Keys(self.vault_id, bound(self.naming), epochs)

    def open(self, sealed: tuple[bytes, bytes], key: bytes, label: bytes, *parts: bytes) -> bytes:
        """Opens a `sealed`, under the key that its epoch's vault key gives with the label `key`."""
        epoch, box = sealed
        if epoch not in self.epochs:
            raise Damaged("it is sealed under a newer key")
        return unseal(derive(self.epochs[epoch], key), box, label, self.vault_id, *parts)


@dataclass
class Vault:
    """What opening a store or an archive gives."""

    keys: Keys
    heap: Heap
    block_size: int
    # An archive's device-only records.
    extra_records: list[bytes] = field(default_factory=list)


class Table(NamedTuple):
    segments: list[tuple[Stream, tuple[bytes, bytes]]]
    rows: list[bytes]

    @staticmethod
    def read(reader: Reader, blocks: Blocks) -> "Table":
        segments = reader.each(lambda r: (Stream.read(r, blocks), r.sealed()))
        return Table(segments, reader.each(Reader.blob))


class KeptCopy(NamedTuple):
    """A record in the device's own trash."""

    record: Record
    since: int
    cause: str


@dataclass
class Root:
    copies: list[bytes]
    retires: list[bytes]
    marks: list[bytes]
    records: Table
    memos: Table
    is_of_remote: bool

    @staticmethod
    def read(reader: Reader, blocks: Blocks) -> "Root":
        if is_format_2 := reader.data.startswith(FORMAT_2):
            reader.take(len(FORMAT_2))
        copies, _, retires = reader.each(Reader.name), reader.number(), reader.each(Reader.name)
        reader.each(skip_entry)
        marks = reader.each(Reader.id)
        remotes = reader.each(lambda r: skip_remote(r, is_format_2))
        reader.each(Reader.name)
        peers = reader.each(skip_peer) if is_format_2 else []
        records = Table.read(reader, blocks)
        memos = Table.read(reader, blocks) if is_format_2 else Table([], [])
        is_of_remote = bool(peers) and not (remotes or marks or memos.segments or memos.rows)
        return Root(copies, retires, marks, records, memos, is_of_remote)


def skip_entry(reader: Reader) -> None:
    reader.blob(), reader.each(Reader.name), reader.id()


def skip_remote(reader: Reader, is_format_2: bool) -> None:
    reader.blob(), reader.byte(), reader.blob(), reader.sealed()
    reader.each(skip_head), reader.each(Reader.name), reader.number()
    reader.each(lambda r: (r.time(), r.each(Reader.word)))
    if is_format_2:
        reader.time(), reader.optional(Reader.time), reader.optional(skip_peer)
        reader.byte(), reader.each(Reader.blob)
        reader.optional(lambda r: r.each(lambda cell: (cell.word(), cell.word())))


def skip_peer(reader: Reader) -> None:
    reader.take(4), reader.number(), reader.blob(), reader.time(), reader.id()


def skip_head(reader: Reader) -> None:
    reader.each(Reader.name), reader.number(), reader.id()
    reader.each(skip_entry), reader.each(Reader.name), reader.byte()


def retired_by(roots: list[Root]) -> set[bytes]:
    return {name for root in roots for name in root.retires}


class Ledger:
    """The roots in force under one set of keys."""

    def __init__(self, vault: Vault, keys: Keys, problems: Problems, trusting: bool) -> None:
        self.keys, self.problems = keys, problems
        by_epoch = {epoch: derive(key, b"vault-blocks-v1") for epoch, key in keys.epochs.items()}
        self.blocks = Blocks(vault.heap, vault.block_size, keys.naming, by_epoch, problems)
        present = dict([next(iter(by_epoch.items()))])
        latest = Blocks(vault.heap, vault.block_size, keys.naming, present, problems)
        found = [Root.read(message, self.blocks) for message in latest.messages(ROOT)]
        # At a remote, a root of an earlier epoch may be a thief's.
        if trusting or not found or not all(root.is_of_remote for root in found):
            found = [Root.read(message, self.blocks) for message in self.blocks.messages(ROOT)]
        elif set(self.blocks.names(ROOT)) - set(latest.names(ROOT)) - retired_by(found):
            problems.add(
                "Changes under an earlier password are left out. --earlier-passwords merges them."
            )
        roots = {min(root.copies): root for root in found}
        self.retired = retired_by(found)
        self.roots = [root for root in roots.values() if self.retired.isdisjoint(root.copies)]
        for name in {name for root in self.roots for name in root.copies} - vault.heap.keys():
            problems.add(f"Block {name.hex()} is missing.")

    def is_outdated(self) -> bool:
        """Whether there is a beacon of an epoch that these keys lack."""
        naming = self.keys.naming
        for name in self.blocks.heap.keys() - self.retired:
            if mac(naming, b"beacon-name-v1", name[:16]) == name[16:]:
                epochs = [*self.keys.epochs, bytes(16)]
                ours = (mac(naming, b"beacon-v1", epoch, name[:1]) for epoch in epochs)
                if name[1:16] not in (r[1:] for r in ours):
                    return True
        return False

    def records(self) -> dict[bytes, Record]:
        merged: dict[bytes, Record] = {}
        for root in self.roots:
            for record in self.decode(self._rows(root.records)):
                merge_into(merged, record)
        return merged

    def decode(self, rows: list[bytes]) -> list[Record]:
        records, chapters = [], Chapters(rows, self.problems)
        for data in filterfalse(is_chapter, rows):
            try:
                records.append(Record.read(data, self.blocks, chapters))
            except Damaged as error:
                self.problems.add(f"Record {data[:16].hex()} is lost: {error}.")
        return migrate(records)

    def own_trash(self) -> list[KeptCopy]:
        copies = []
        for memo in {
            row[:16]: row for root in self.roots for row in self._rows(root.memos)
        }.values():
            reader = Reader(memo[16:])
            try:
                if reader.byte() == KEPT_COPY:
                    record = Record.read(reader.blob(), self.blocks, Chapters([], self.problems))
                    copies.append(KeptCopy(record, reader.time(), CAUSES[reader.byte()]))
            except (Damaged, IndexError):
                self.problems.add(f"Memo {memo[:16].hex()} cannot be read.")
        return sorted(copies, key=lambda copy: copy.since)

    def _rows(self, table: Table) -> list[bytes]:
        own = {row[:16] for row in table.rows}
        older = (row for each in table.segments for row in self._segment(*each))
        return [*table.rows, *(row for row in older if row[:16] not in own)]

    def _segment(self, stream: Stream, wrapped: tuple[bytes, bytes]) -> list[bytes]:
        """A segment's rows, as far as the first chunk that is lost."""
        rows = []
        try:
            key = self.keys.open(wrapped, b"vault-catalog-v1", b"segment-key-v1", stream.id)
            intact = takewhile(lambda chunk: chunk is not None, self.blocks.chunks(stream, key))
            reader = Reader(b"".join(filter(None, intact)))
            for _ in range(reader.number()):
                rows.append(reader.blob())
        except Damaged:
            self.problems.add(f"Segment {stream.id.hex()} is damaged, so some items are lost.")
        return rows


def read_shared(vault: Vault, problems: Problems, trusting: bool) -> Ledger:
    shared = Ledger(vault, vault.keys, problems, trusting)
    if shared.is_outdated():
        problems.add("The vault has another key too. What is under that needs its password.")
    if not shared.roots:
        raise Failure("No root of this vault can be read. Try another copy of it.", DAMAGED)
    return shared


def local_records(
    vault: Vault, shared: Ledger, device_key: bytes | None, problems: Problems
) -> dict[bytes, Record]:
    """The device-only records of an archive, or with a device key those of the local ledger."""
    records: dict[bytes, Record] = {}
    marks = {mark for root in shared.roots for mark in root.marks}
    if device_key:
        local = Ledger(vault, vault.keys.local(device_key), problems, trusting=True)
        if local.roots:
            marks.discard(mac(local.keys.naming, b"device-mark-v1"))
        records = local.records()
    for record in shared.decode(vault.extra_records):
        merge_into(records, record)
    if marks:
        problems.add("Device-only items are left out. They need that device's --device-key-file.")
    return records
