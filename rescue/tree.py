"""The tree that merged records are shown as. See "Merging" in format.md."""

import re

from records import Record


def printable(title: bytes) -> str:
    """A part of a path as Coffer prints it, with nothing that a terminal would act on."""
    text = re.sub(r"[\\/:]", r"\\\g<0>", title.decode(errors="surrogateescape"))
    return re.sub(
        "[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\udc80-\udcff]",
        lambda found: "".join(f"\\x{b:02x}" for b in found[0].encode(errors="surrogateescape")),
        text,
    )


class Tree:
    def __init__(self, records: dict[bytes, Record]) -> None:
        """`records` has none that is purged."""
        self.title: dict[bytes, bytes] = {}
        self.parent: dict[bytes, bytes] = {}
        folders = {id for id, record in records.items() if record.type == b"folder"}
        trashed_locks = set()
        for id, record in records.items():
            present = {field: value.data for field, value in record.present().items()}
            self.title[id] = present.get(b"title", b"")
            if present.get(b"parent") in folders:
                self.parent[id] = present[b"parent"]
            if b"lock" in present and record.is_trashed():
                trashed_locks.add(id)
        # In this order, the first folder of a ring to be met is its lowest.
        for id in sorted(folders):
            if self.parent.get(self.lineage(id)[0]) == id:
                del self.parent[id]
        self.live: set[bytes] = set()
        for id, record in records.items():
            if not record.is_trashed() and trashed_locks.isdisjoint(lineage := self.lineage(id)):
                self.live.update(lineage)

    def lineage(self, id: bytes) -> list[bytes]:
        """The folders that hold a record, from the top, and then the record."""
        found = {id: None}
        while id in self.parent and (id := self.parent[id]) not in found:
            found[id] = None
        return list(reversed(found))

    def titles(self, id: bytes) -> list[bytes]:
        return [self.title[each] for each in self.lineage(id)]

    def path(self, id: bytes) -> str:
        return "/".join(map(printable, self.titles(id)))
