"""Fails if the folders of a module in Sources form a cycle. Files at its top count as one folder.

It reads what uses what from the index that the compiler writes in a debug build.
Usage: layers.py SOURCES INDEX
"""

import ctypes
import shutil
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path
from typing import Any

# From indexstore.h.
RECORD = 2
DEFINITION = 1 << 1
REFERENCE = 1 << 2
VISITOR = ctypes.CFUNCTYPE(c_bool, c_void_p, c_void_p)

Folder = tuple[str, str]


class Text(ctypes.Structure):
    _fields_ = (("start", c_void_p), ("length", c_size_t))

    def __str__(self) -> str:
        return ctypes.string_at(self.start, self.length).decode()


class Index:
    """An index store, through the toolchain's libIndexStore."""

    def __init__(self, folder: Path) -> None:
        toolchain = Path(shutil.which("swift") or "").resolve().parent.parent
        self.library = ctypes.CDLL(str(toolchain / "lib/libIndexStore.so"))
        self.folder = folder
        self.store = self.call("store_create", c_void_p, c_char_p(bytes(folder)), None)

    def call(self, name: str, result: type[Any], *arguments: object) -> Any:
        function = getattr(self.library, f"indexstore_{name}")
        function.restype = result
        return function(*(c_void_p(a) if isinstance(a, int) else a for a in arguments))

    def each(self, kind: str, name: str, part: str, visit: Callable[[int], None]) -> None:
        """Visits the parts of a unit or a record."""

        def go_on(_: object, item: int) -> bool:
            visit(item)
            return True

        reader = self.call(f"{kind}_reader_create", c_void_p, self.store, name.encode(), None)
        self.call(f"{kind}_reader_{part}_apply_f", c_bool, reader, None, VISITOR(go_on))
        self.call(f"{kind}_reader_dispose", c_int, reader)

    def records(self) -> dict[Path, str]:
        """The latest record of each source file."""
        found: dict[Path, str] = {}

        def note(dependency: int) -> None:
            if self.call("unit_dependency_get_kind", c_int, dependency) == RECORD:
                path = Path(str(self.call("unit_dependency_get_filepath", Text, dependency)))
                found[path] = str(self.call("unit_dependency_get_name", Text, dependency))

        for unit in sorted(self.folder.glob("v*/units/*"), key=lambda path: path.stat().st_mtime):
            self.each("unit", unit.name, "dependencies", note)
        return found

    def occurrences(self, record: str) -> list[tuple[str, str, int]]:
        """Each symbol's unique name, its name in the source, and its roles there."""
        found: list[tuple[str, str, int]] = []

        def note(occurrence: int) -> None:
            symbol = self.call("occurrence_get_symbol", c_void_p, occurrence)
            unique, name = (self.call(f"symbol_get_{key}", Text, symbol) for key in ("usr", "name"))
            roles = self.call("occurrence_get_roles", c_uint64, occurrence)
            found.append((str(unique), str(name), roles))

        self.each("record", record, "occurrences", note)
        return found


def links(sources: Path, index: Index) -> dict[tuple[Folder, Folder], set[str]]:
    """The names that each folder uses of each other one in its module."""
    records = index.records()
    homes: dict[str, Folder] = {}
    uses: set[tuple[Folder, str, str]] = set()
    for path in sources.rglob("*.swift"):
        module, *rest = path.relative_to(sources).parts
        if path not in records:
            sys.exit(f"layers: {path} is not in the index. Run 'make build-tests' first.")
        folder = (module, rest[0] if len(rest) > 1 else ".")
        for symbol, name, roles in index.occurrences(records[path]):
            if roles & DEFINITION:
                homes[symbol] = folder
            elif roles & REFERENCE:
                uses.add((folder, symbol, name))
    found: dict[tuple[Folder, Folder], set[str]] = defaultdict(set)
    for folder, symbol, name in uses:
        home = homes.get(symbol, folder)
        if home != folder and home[0] == folder[0]:
            found[folder, home].add(name)
    return found


def cycles(found: dict[tuple[Folder, Folder], set[str]]) -> Iterator[str]:
    """One for each module that has any."""
    for module in sorted({user[0] for user, _ in found}):
        sorter: TopologicalSorter[Folder] = TopologicalSorter()
        for user, used in sorted(found):
            if user[0] == module:
                sorter.add(used, user)
        try:
            sorter.prepare()
        except CycleError as error:
            steps = (
                f"\n  {user[1]} -> {used[1]}: {', '.join(sorted(found[user, used])[:8])}"
                for user, used in pairwise(error.args[1])
            )
            yield f"The folders of {module} form a cycle:{''.join(steps)}"


if __name__ == "__main__":
    report = "\n".join(cycles(links(Path(sys.argv[1]).resolve(), Index(Path(sys.argv[2])))))
    sys.exit(report or None)
