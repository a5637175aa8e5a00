"""What can go wrong. The exit codes are those of the `coffer` command."""

import sys

USAGE, MISSING_SECRET, WRONG_SECRET, DAMAGED, PARTLY_DONE = 2, 5, 6, 7, 8


class Failure(Exception):
    """Nothing can be recovered."""

    def __init__(self, message: str, code: int = 1) -> None:
        super().__init__(message)
        self.code = code


class Damaged(Exception):
    """Some bytes are missing, or are not what was written. The rest may still be read."""


class Problems:
    """Names each thing that is damaged or left out, once."""

    def __init__(self) -> None:
        self.named: set[str] = set()
        self.noted: set[str] = set()

    def add(self, message: str) -> None:
        if message not in self.named:
            self.named.add(message)
            print(message, file=sys.stderr)

    def note(self, message: str) -> None:
        """Says something that is no loss, and so leaves the exit code alone."""
        if message not in self.noted:
            self.noted.add(message)
            print(message, file=sys.stderr)


def check_version(version: int) -> None:
    if version not in (1, 2):
        raise Failure(f"This is format {version}. Use the rescue program of a newer Coffer.")
