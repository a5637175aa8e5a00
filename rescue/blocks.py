"""Recognising blocks, and reading their pages and streams. See "Blocks" in format.md."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from encoding import Reader
from primitives import CHUNK, CIPHERS, TAG, derive, mac, open_chunk
from problems import Damaged, Problems

SLOT, ROOT, SEGMENT, CONTENT = 1, 2, 3, 4

# Reads one copy of a block, given an offset and a length.
Copy = Callable[[int, int], bytes]
# The copies of each block, by its name.
Heap = dict[bytes, list[Copy]]


class Extent(NamedTuple):
    start: int
    length: int
    block: bytes
    offset: int


@dataclass
class Stream:
    id: bytes
    cipher: int
    size: int
    extents: list[Extent]
    # Those of the ledger in which it lies.
    blocks: "Blocks"

    @staticmethod
    def read(reader: Reader, blocks: "Blocks") -> "Stream":
        id, cipher, size = reader.id(), reader.byte(), reader.number()
        extents = reader.each(lambda r: Extent(r.number(), r.number(), r.name(), r.number()))
        reader.number()  # How often it has moved matters only to a writer.
        return Stream(id, cipher, size, extents, blocks)

    def is_here(self) -> bool:
        """Whether the source has a block for every part of it."""
        reach = 0
        for extent in sorted(self.extents):
            if extent.start <= reach and extent.block in self.blocks.heap:
                reach = max(reach, extent.start + extent.length)
        return all(extent.start + extent.length <= reach for extent in self.extents)


class Blocks:
    """The blocks of one naming key. `keys` has the blocks key of each epoch."""

    def __init__(
        self, heap: Heap, size: int, naming: bytes, keys: dict[bytes, bytes], problems: Problems
    ) -> None:
        self.heap, self.naming, self.keys, self.problems = heap, naming, keys, problems
        self.page_size = min(size, CHUNK)
        self.pages = size // self.page_size
        # A chunk lies across pages, and small files share one.
        self.page = lru_cache(maxsize=64)(self._page)

    def recognise(self, name: bytes, *kinds: int) -> tuple[int, bytes] | None:
        """The cipher and the epoch of a block, if it is ours and of one of these kinds."""
        for epoch in self.keys:
            for kind in kinds:
                for cipher in CIPHERS:
                    what = bytes([kind, cipher])
                    if mac(self.naming, b"block-name-v1", name[:16], what, epoch) == name[16:]:
                        return cipher, epoch
        return None

    def messages(self, kind: int) -> Iterator[Reader]:
        """The message in each slot or root that can be read."""
        for name in self.names(kind):
            try:
                length = Reader(self.payload(name, 0, 8)).word()
                message = self.payload(name, 8, length)
            except Damaged:
                continue
            yield Reader(message)

    def names(self, kind: int) -> list[bytes]:
        return [name for name in sorted(self.heap) if self.recognise(name, kind)]

    def payload(self, name: bytes, offset: int, length: int) -> bytes:
        data = bytearray()
        while len(data) < length:
            index, skip = divmod(offset + len(data), self.page_size - TAG)
            data += self.page(name, index)[skip : skip + length - len(data)]
        return bytes(data)

    def _page(self, name: bytes, index: int) -> bytes:
        found = self.recognise(name, CONTENT, SEGMENT, ROOT, SLOT)
        if found is None or name not in self.heap:
            self.problems.add(f"Block {name.hex()} is missing.")
            raise Damaged("a block is missing")
        cipher, epoch = found
        key = derive(self.keys[epoch], b"block-pages-v1", bytes([cipher]), salt=name)
        for copy in self.heap[name]:
            try:
                sealed = copy(index * self.page_size, self.page_size)
                return open_chunk(cipher, key, index, index == self.pages - 1, sealed)
            except (Damaged, OSError):
                self.problems.add(f"Block {name.hex()} is damaged.")
        raise Damaged("a block is damaged")

    def chunks(self, stream: Stream, content_key: bytes) -> Iterator[bytes | None]:
        """Each chunk of a stream's plaintext, or None for one that is lost."""
        key = derive(content_key, b"stream-chunks-v1", bytes([stream.cipher]), salt=stream.id)
        step = CHUNK + TAG
        touching = defaultdict(list)
        for extent in stream.extents:
            for index in range(extent.start // step, (extent.start + extent.length) // step + 1):
                touching[index].append(extent)
        count = stream.size // CHUNK + 1 if stream.size else 0
        for index in range(count):
            length = min(CHUNK, stream.size - index * CHUNK) + TAG
            try:
                sealed = self._gather(touching[index], index * step, index * step + length)
                yield open_chunk(stream.cipher, key, index, index == count - 1, sealed)
            except Damaged:
                yield None

    def _gather(self, extents: list[Extent], start: int, end: int) -> bytes:
        """A range of a sealed stream, each part from the first extent that can be read."""
        data = b""
        while (position := start + len(data)) < end:
            for extent in extents:
                skip = position - extent.start
                if 0 <= skip < extent.length:
                    length = min(extent.length - skip, end - position)
                    try:
                        data += self.payload(extent.block, extent.offset + skip, length)
                        break
                    except Damaged:
                        continue
            else:
                raise Damaged("no copy can be read")
        return data
