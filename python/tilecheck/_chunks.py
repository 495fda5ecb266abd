"""Names for the chunks of a rank's buffers."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Iterator, Sequence


class Chunks:
    """A run of chunks in one buffer. A chunk stands for any number of elements.

    Indices work as on a pointer: a negative one does not wrap and a slice is not cut to fit. So a fault at the
    edge of a buffer is reported, where Python's own rules would hide it.
    """

    __slots__ = ("_buffer", "_count", "_start")

    def __init__(self, buffer: str, start: int, count: int) -> None:
        self._buffer = buffer
        self._start = start
        self._count = count

    def __getitem__(self, index: int | slice) -> Chunks:
        if not isinstance(index, slice):
            return Chunks(self._buffer, self._start + operator.index(index), 1)
        if index.step not in (None, 1):
            raise ValueError("a slice of chunks takes no step")
        start = 0 if index.start is None else operator.index(index.start)
        stop = self._count if index.stop is None else operator.index(index.stop)
        return Chunks(self._buffer, self._start + start, stop - start)

    def __len__(self) -> int:
        return max(self._count, 0)

    def __iter__(self) -> Iterator[Chunks]:
        return (self[index] for index in range(self._count))

    def __repr__(self) -> str:
        return f"{self._buffer}[{self._start}:{self._start + self._count}]"

    def split(self, pieces: int) -> list[Chunks]:
        """Cut the run into pieces that differ by at most one chunk, the longer first. Some may be empty."""
        shorter, extra = divmod(self._count, pieces)
        edges = [self._start + piece * shorter + min(piece, extra) for piece in range(pieces + 1)]
        return [Chunks(self._buffer, start, stop - start) for start, stop in itertools.pairwise(edges)]


class Buffer(Chunks):
    """A rank's whole input or output."""

    __slots__ = ("_edges",)

    def __init__(self, name: str, blocks: Sequence[int], lengths: int = 0) -> None:
        """Lay out blocks of the given sizes, after `lengths` chunks that are in none."""
        self._edges = list(itertools.accumulate(blocks, initial=lengths))
        super().__init__(name, 0, self._edges[-1])

    def block(self, member: int) -> Chunks:
        """Return the block that is for a member, or from it, in a buffer that has one for each."""
        blocks = len(self._edges) - 1
        if not 0 <= member < blocks:
            raise IndexError(f"there is no block {member} among the {self._buffer}'s {blocks}")
        return self[self._edges[member] : self._edges[member + 1]]


class Scratch:
    """A rank's working memory, which is as long as its steps need."""

    def __getitem__(self, index: int | slice) -> Chunks:
        if isinstance(index, slice) and index.stop is None:
            raise ValueError("scratch has no end, so a slice of it needs one")
        return Chunks("scratch", 0, 0)[index]

    __iter__ = None  # or Python would index it for ever
