"""The call that a program request makes, and the lengths of its buffers."""

import enum
from dataclasses import dataclass
from typing import Any

from ._chunks import Buffer


class _Shape(enum.Enum):
    OWN = "the rank's own block"
    EACH = "every member's own block"
    PAIRS = "a block for each peer"


# The shapes of each collective's input and output.
_SHAPES = {
    "broadcast": (_Shape.OWN, _Shape.OWN),
    "scatter": (_Shape.EACH, _Shape.OWN),
    "gather": (_Shape.OWN, _Shape.EACH),
    "reduce": (_Shape.OWN, _Shape.OWN),
    "allreduce": (_Shape.OWN, _Shape.OWN),
    "allgather": (_Shape.OWN, _Shape.EACH),
    "reduce-scatter": (_Shape.EACH, _Shape.OWN),
    "alltoall": (_Shape.PAIRS, _Shape.PAIRS),
    "scan": (_Shape.OWN, _Shape.OWN),
    "exscan": (_Shape.OWN, _Shape.OWN),
    "exchange": (_Shape.PAIRS, _Shape.PAIRS),
}


def collective_named(name: str) -> str:
    """Return a collective's own spelling, for a name in any letter case and with any separators."""
    for op in _SHAPES:
        if op.replace("-", "") == "".join(filter(str.isalpha, name.lower())):
            return op
    raise ValueError(f"{name!r} is not a collective; they are {', '.join(_SHAPES)}")


@dataclass(frozen=True)
class Call:
    """One call of a collective. It has `counts`, as in a program file, or else a `count`."""

    op: str
    size: int
    root: int
    in_place: bool
    count: int | None
    counts: list[Any] | None

    def buffers(self, rank: int) -> tuple[Buffer, Buffer]:
        """Return a rank's input and output. One that only the root has is given to all, so that they can name it."""
        input_shape, output_shape = _SHAPES[self.op]
        lengths = self.size if self.op == "exchange" else 0
        return (
            Buffer("input", self._blocks(input_shape, rank, outgoing=True), lengths),
            Buffer("output", self._blocks(output_shape, rank, outgoing=False), lengths),
        )

    def each_count(self) -> list[Any]:
        if self.counts is not None:
            return self.counts
        row = [self.count] * self.size
        return [row] * self.size if _Shape.PAIRS in _SHAPES[self.op] else row

    def _blocks(self, shape: _Shape, rank: int, *, outgoing: bool) -> list[Any]:
        if self.counts is None:
            return [self.count] * (1 if shape is _Shape.OWN else self.size)
        if shape is _Shape.OWN:
            return [self.counts[rank]]
        if shape is _Shape.EACH:
            return self.counts
        return list(self.counts[rank]) if outgoing else [row[rank] for row in self.counts]
