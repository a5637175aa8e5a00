"""Records, how they merge, and what they say. See "Records" in format.md."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from blocks import Blocks, Stream
from encoding import Reader
from problems import Damaged

ERASED, CHANGE, TRASH, PURGE, MOVE = range(5)
CLEARED, OPEN, SEALED, FILE, COUNTER, LATEST = range(6)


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


class Edit(NamedTuple):
    number: int
    time: int
    id: bytes
    kind: int
    values: list[Value]
    saw: list[bytes]

    @staticmethod
    def read(reader: Reader) -> "Edit":
        id, kind = reader.id(), reader.byte()
        if kind == ERASED:
            return Edit(0, 0, id, kind, [], [])
        if kind > MOVE:
            raise Damaged("it has an edit of an unknown kind")
        number, time = reader.number(), reader.time()
        if kind == CHANGE:
            values = reader.each(
                lambda r: Value(r.blob(), r.each(Reader.id), r.byte(), r.blob(), number, time, id)
            )
            return Edit(number, time, id, kind, values, [])
        saw = reader.each(Reader.id)
        if kind == MOVE:
            reader.id()
        return Edit(number, time, id, kind, [], saw)


@dataclass
class Record:
    id: bytes
    type: bytes
    edits: dict[bytes, Edit]
    streams: dict[bytes, Stream]
    # Those of its ledger, in which its streams lie.
    blocks: Blocks

    @staticmethod
    def read(data: bytes, blocks: Blocks) -> "Record":
        """Media notes come last and are not read: they say nothing that the file does not."""
        reader = Reader(data)
        id, type = reader.id(), reader.blob()
        edits = {edit.id: edit for edit in reader.each(Edit.read)}
        streams = {stream.id: stream for stream in reader.each(Stream.read)}
        return Record(id, type, edits, streams, blocks)

    def merge(self, other: "Record") -> None:
        for id, edit in other.edits.items():
            if id not in self.edits or self.edits[id].kind == ERASED:
                self.edits[id] = edit
        for id, stream in other.streams.items():
            known = self.streams.setdefault(id, stream)
            known.extents = list(dict.fromkeys(known.extents + stream.extents))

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
        return dict(heads)

    def present(self) -> dict[bytes, Value]:
        highest = (heads[0] for heads in self.heads().values())
        return {value.field: value for value in highest if value.form != CLEARED}

    def is_purged(self) -> bool:
        return self._all_seen_by(PURGE, MOVE)

    def is_trashed(self) -> bool:
        return self._all_seen_by(TRASH, PURGE, MOVE)

    def _all_seen_by(self, *kinds: int) -> bool:
        edits = self.edits.values()
        seen = {id for edit in edits if edit.kind in kinds for id in edit.saw}
        return all(edit.id in seen for edit in edits if edit.kind in (ERASED, CHANGE))


def merge_into(records: dict[bytes, Record], record: Record) -> None:
    if records.setdefault(record.id, record) is not record:
        records[record.id].merge(record)
