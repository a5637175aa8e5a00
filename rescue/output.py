"""The folder that is written. No title can lead out of it, or onto another file."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from problems import USAGE, Failure

# In bytes. These leave room under the system's limits of 255 and 4,096.
LONGEST_STEM, LONGEST_SUFFIX, LONGEST_FOLDER = 200, 20, 2000


def safe_name(title: bytes) -> tuple[str, str]:
    """A stem and a suffix."""
    name = re.sub("[\0-\x1f\x7f-\x9f/]", "_", title.decode(errors="replace"))
    stem, suffix = os.path.splitext(name if name.strip(".") else f"_{name}")
    if len(suffix.encode()) > LONGEST_SUFFIX:
        stem, suffix = name, ""
    return stem.encode()[:LONGEST_STEM].decode(errors="ignore"), suffix


class Output:
    def __init__(self, top: Path) -> None:
        if os.path.lexists(top) and (not top.is_dir() or any(top.iterdir())):
            raise Failure(f"{str(top)!r} is taken. Name a new or an empty folder.", USAGE)
        self.top = top
        self.draft = top / "unfinished"
        self.folders: dict[tuple[Path, bytes], Path] = {}
        self.tries: Counter[tuple[Path, str, str]] = Counter()

    def create(self) -> bool:
        """Returns whether only the owner can enter it. A share may refuse to see to that."""
        os.umask(0o077)
        self.top.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):
            self.top.chmod(0o700)
        return self.top.stat().st_mode & 0o077 == 0

    def folder(self, titles: list[bytes]) -> Path:
        """Makes the folder with these titles, or as much of it as a path has room for."""
        path = self.top
        for title in titles:
            if len(bytes(path)) - len(bytes(self.top)) > LONGEST_FOLDER:
                break
            if (path, title) not in self.folders:
                (made := self._unused(path, title)).mkdir()
                self.folders[path, title] = made
            path = self.folders[path, title]
        return path

    @contextmanager
    def drafting(self) -> Iterator[BinaryIO]:
        """A file that is removed unless it is given to `keep`."""
        try:
            with self.draft.open("xb") as file:
                yield file
        finally:
            self.draft.unlink(missing_ok=True)

    def keep(self, file: BinaryIO, titles: list[bytes]) -> Path:
        file.close()
        return self.draft.rename(self._unused(self.folder(titles[:-1]), titles[-1]))

    def _unused(self, folder: Path, title: bytes) -> Path:
        stem, suffix = safe_name(title)
        while True:
            self.tries[folder, stem, suffix] += 1
            count = self.tries[folder, stem, suffix]
            path = folder / (stem + (f" ({count})" if count > 1 else "") + suffix)
            if not os.path.lexists(path):
                return path
