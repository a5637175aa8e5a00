"""The finished parts of long records. See "Chapters" in format.md."""

from collections.abc import Iterable, Iterator

from problems import Problems


def is_chapter(row: bytes) -> bool:
    return row[16:18] == b"\x80\x00"


class Chapters:
    def __init__(self, rows: Iterable[bytes], problems: Problems) -> None:
        self.contents: dict[bytes, bytes] = {}
        self.problems = problems
        self.add(rows)

    def add(self, rows: Iterable[bytes]) -> None:
        self.contents |= {row[:16]: row[34:] for row in rows if is_chapter(row)}

    def find(self, ids: list[bytes], owner: bytes) -> Iterator[bytes]:
        for id in ids:
            if id in self.contents:
                yield self.contents[id]
            else:
                self.problems.add(f"Some changes to record {owner.hex()} are lost.")
