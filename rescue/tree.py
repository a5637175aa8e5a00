"""The tree that merged records are shown as. See "The tree" in format.md."""

import re

from envelopes import View
from primitives import derived
from records import CHANGE, ERASURES, FOLDER, OPEN, TRASH, Edit, Record, Value, is_derived


def printable(title: bytes) -> str:
    """A part of a path as Coffer prints it, with nothing that a terminal would act on."""
    text = re.sub(r"[\\/:]", r"\\\g<0>", title.decode(errors="surrogateescape"))
    return re.sub(
        "[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\udc80-\udcff]",
        lambda found: "".join(f"\\x{b:02x}" for b in found[0].encode(errors="surrogateescape")),
        text,
    )


def stand_in(key: bytes, shared: dict[bytes, Record]) -> Record:
    """A locked folder for a key that has none."""
    id = key
    while (id := derived(b"stand-in-v1", id)) in shared:
        continue
    fields = {b"title": b"Locked folder", b"lock": key}
    values = [Value(field, [], OPEN, data, 1, 0, id) for field, data in fields.items()]
    return Record(id, FOLDER, {id: Edit(1, 0, id, CHANGE, values)})


class Tree:
    """Unlike Coffer's, it hides nothing that can be read."""

    def __init__(self, view: View, shared: dict[bytes, Record]) -> None:
        self.view, self.shared = view, shared
        self.records: dict[bytes, Record] = {}
        self.title: dict[bytes, bytes] = {}
        # The folder that each record asks for, and the one that it is shown in.
        self.wanted: dict[bytes, bytes] = {}
        self.parent: dict[bytes, bytes] = {}
        self.folders: set[bytes] = set()
        # The keys of each locked folder, and the folder of each key.
        self.locks: dict[bytes, set[bytes]] = {}
        self.homes: dict[bytes, bytes] = {}
        # For each locked folder, and each plain one of the same path, the former.
        self.owners: dict[bytes, bytes] = {}
        for record in view.records.values():
            self._add(record)
        self._link()
        for _ in range(8):
            self._find_owners()
            self._find_homes()
            if (moves := self._misplaced()).items() <= self.wanted.items():
                break
            self.wanted |= moves
            self._link()
        self.live = self._find_live()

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

    def _add(self, record: Record) -> None:
        id, present = record.id, {name: value.data for name, value in record.present().items()}
        self.records[id] = record
        self.title[id] = present.get(b"title", id.hex().encode())
        self.wanted[id] = present.get(b"parent", b"")
        if record.type == FOLDER:
            self.folders.add(id)
        if id not in self.view.sealed and (keys := record.locks()):
            self.locks[id] = keys

    def _link(self) -> None:
        heirs = ((id, self._heir(folder)) for id, folder in self.wanted.items())
        self.parent = {id: folder for id, folder in heirs if folder in self.folders}
        # In this order, the first folder of a ring to be met is its lowest.
        for id in sorted(self.folders):
            if self.parent.get(self.lineage(id)[0]) == id:
                del self.parent[id]

    def _heir(self, id: bytes) -> bytes:
        """A folder, or the one that format 1 has made of it."""
        seen = set()
        while id not in self.folders and id in self.shared and id not in seen:
            seen.add(id)
            for edit in sorted(self.shared[id].edits.values()):
                id = edit.successor or id
        return id

    def _find_owners(self) -> None:
        def place(id: bytes) -> tuple[str, bool]:
            return self.path(id), self.records[id].is_trashed()

        locked = {place(id): id for id in sorted(self.locks, reverse=True)}
        plain = self.folders - self.view.sealed.keys() if locked else set()
        self.owners = {id: locked[place(id)] for id in plain if place(id) in locked}
        self.owners |= {id: id for id in self.locks}

    def _find_homes(self) -> None:
        self.homes = {}
        for id in sorted(self.locks, key=lambda id: (self.records[id].is_trashed(), id)):
            self.homes = dict.fromkeys(self.locks[id], id) | self.homes
        for key in {*self.view.edits, *self.view.sealed.values()} - self.homes.keys():
            live = (id for id in sorted(self.locks) if not self.records[id].is_trashed())
            if kin := next((id for id in live if self._has_kin(id, key)), None):
                self.homes[key] = kin
                continue
            former = self.shared[key].present().get(b"folder") if key in self.shared else None
            id = former.data if former else b""
            if id not in self.folders or id in self.owners or self._is_guarded(id):
                self._add(folder := stand_in(key, self.shared))
                id = self.owners[folder.id] = folder.id
            self.homes[key] = id

    def _first_key(self, key: bytes) -> bytes:
        first = self.shared[key].present().get(b"first-key") if key in self.shared else None
        return first.data if first else key

    def _has_kin(self, folder: bytes, key: bytes) -> bool:
        return self._first_key(key) in map(self._first_key, self.locks[folder])

    def _is_guarded(self, id: bytes) -> bool:
        """Whether it is sealed, or inside a folder that is locked or sealed."""
        lineage = self.lineage(id)
        sealed = any(each in self.view.sealed for each in [self.wanted[lineage[0]], *lineage])
        return sealed or any(each in self.owners for each in lineage[:-1])

    def _misplaced(self) -> dict[bytes, bytes]:
        moves = {id: b"" for id in self.locks if self._is_guarded(id)}
        for id in self.records.keys() - self.locks.keys():
            if (key := self.view.sealed.get(id)) and not self._is_within(key, id):
                moves[id] = self.homes[key]
        # Those whose own folder is still sealed.
        for id in self.records.keys() - self.parent.keys() - self.locks.keys():
            if key := self.view.sealed.get(self.wanted[id]):
                moves.setdefault(id, self.homes[key])
        return moves

    def _is_within(self, key: bytes, id: bytes) -> bool:
        """Whether a record lies where things that are sealed under a key may."""
        for folder in reversed(self.lineage(id)[:-1]):
            if folder in self.view.sealed:
                return self._first_key(self.view.sealed[folder]) == self._first_key(key)
            if owner := self.owners.get(folder):
                is_live = not self.records[owner].is_trashed()
                return self._has_kin(owner, key) and (is_live or self.homes[key] == owner)
            if self.homes[key] == folder:
                return True
        return False

    def _find_live(self) -> set[bytes]:
        gone = {id for id in self.locks if self.records[id].is_trashed()}
        revived = {id for id in gone if self._holds_news(id)}
        shut = {id for id, owner in self.owners.items() if owner in gone - revived}
        live: set[bytes] = set()
        for id, record in self.records.items():
            is_live = id in revived or not record.is_trashed()
            if is_live and shut.isdisjoint(lineage := self.lineage(id)):
                live.update(lineage)
        return live

    def _holds_news(self, folder: bytes) -> bool:
        """Whether a trashed locked folder holds an edit that no deletion of it has seen."""
        keys = [key for key in self.locks[folder] if self.homes[key] == folder]
        edits = {id for key in keys for id in self.view.edits.get(key, ())}
        for id in self.records.keys() & self.shared.keys():
            if folder in map(self.owners.get, self.lineage(id)[:-1]):
                edits |= self.shared[id].open_edits()
        return not all(map(is_derived, edits - self.records[folder].seen_by(TRASH, *ERASURES)))
