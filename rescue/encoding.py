"""The types that everything is written in. See "Encoding" in format.md."""

from collections.abc import Callable
from typing import TypeVar

from problems import Damaged

T = TypeVar("T")
NANOSECONDS = 10**9


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.position = 0

    def take(self, count: int) -> bytes:
        if self.position + count > len(self.data):
            raise Damaged("it ends too soon")
        self.position += count
        return self.data[self.position - count : self.position]

    def has_more(self) -> bool:
        return self.position < len(self.data)

    def byte(self) -> int:
        return self.take(1)[0]

    def word(self) -> int:
        return int.from_bytes(self.take(8), "big")

    def number(self) -> int:
        value = 0
        for index in range(8):
            byte = self.byte()
            value |= (byte & 0x7F) << (7 * index)
            if byte < 0x80:
                return value
        raise Damaged("a number is too long")

    def blob(self) -> bytes:
        return self.take(self.number())

    def id(self) -> bytes:
        return self.take(16)

    def name(self) -> bytes:
        return self.take(32)

    def time(self) -> int:
        """In nanoseconds since 1970."""
        return int.from_bytes(self.take(8), "big", signed=True) * NANOSECONDS + self.number()

    def sealed(self) -> tuple[bytes, bytes]:
        """The id of an epoch, and what is sealed under it."""
        return self.id(), self.blob()

    def optional(self, element: Callable[["Reader"], T]) -> T | None:
        return element(self) if self.byte() else None

    def each(self, element: Callable[["Reader"], T]) -> list[T]:
        return [element(self) for _ in range(self.number())]
