"""Algorithms: a function for one rank, answering the `program` request."""

from __future__ import annotations

import enum
import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from ._binary import Json
from ._collectives import Call, collective_named
from ._rank import Rank
from ._source import refuse_unrun
from ._threads import place_copies


class Unsupported(Exception):
    """Raise this for a case that the code does not claim to handle. Such cases are counted in the report."""


class Algorithm:
    """A function for one rank, with what it declares. Calling it calls the function, so algorithms compose."""

    def __init__(self, function: Callable[..., object], declared: Json, parameters: dict[str, list[object]]) -> None:
        self.__wrapped__ = function
        labels = {name: [_label(value) for value in values] for name, values in parameters.items()}
        self._declared = declared | {"parameters": labels}
        self._values = {
            (name, json.dumps(label)): value
            for name, values in parameters.items()
            for label, value in zip(labels[name], values, strict=True)
        }
        if len(self._values) < sum(map(len, parameters.values())):
            raise ValueError(f"the values of a parameter must look different from one another: {labels}")

    def __call__(self, rank: Rank, *arguments: Any, **parameters: Any) -> None:
        refuse_unrun(self.__wrapped__(rank, *arguments, **parameters))

    def _answer(self, request: Json) -> Json:
        if request["type"] == "hello":
            return {"requests": ["program"], **self._declared}
        call = Call(
            op=collective_named(request["op"]),
            size=request["ranks"],
            root=request["root"],
            in_place=request["in_place"],
            count=request.get("count"),
            counts=request.get("counts"),
        )
        ranks = [Rank(call, number) for number in range(call.size)]
        labels = request.get("parameters", {})
        parameters = {name: self._values.get((name, json.dumps(label)), label) for name, label in labels.items()}
        for rank in ranks:
            self(rank, **parameters)
        place_copies([rank._threads for rank in ranks])
        chosen = {rank._call.count for rank in ranks}
        if len(chosen) > 1:
            raise ValueError("the ranks do not all cut the data into the same count")
        reply: Json = {"programs": [rank._program() for rank in ranks]}
        if call.counts is None:
            reply["count"] = chosen.pop()
        return reply


def _label(value: object) -> object:
    """Return what stands for a parameter's value in a request. The function gets the value itself."""
    if type(value) in (type(None), bool, int, str):
        return value
    return value.name if isinstance(value, enum.Enum) else getattr(value, "__name__", repr(value))


def algorithm(
    *ops: str,
    operator: Literal["float", "exact", "ordered"] = "float",
    buffer: int | Literal["unbounded"] = "unbounded",
    rounds: int = 1,
    in_place: bool = False,
    uneven: bool = False,
    max_members: int | None = None,
    parameters: Mapping[str, Iterable[object]] | None = None,
) -> Callable[[Callable[..., None]], Algorithm]:
    """Turn a function of one `Rank` into an algorithm for some collectives, such as "allreduce".

    operator: what may be assumed of it. "float" commutes, "ordered" associates, and "exact" does both.
    buffer: the messages that a connection holds. With 0, a send waits for its receive.
    rounds: how many calls run back to back, with the same scratch and flags.
    in_place, uneven: also try an input that overlaps the output, and blocks of different lengths.
    max_members: try no more ranks than this.
    parameters: values to try, such as {"radix": [2, 3, 4]}. The function takes each as a keyword.
    """
    if not ops or not all(isinstance(op, str) for op in ops):
        raise TypeError('name the collective, as in @tilecheck.algorithm("allreduce")')
    declared: Json = {
        "ops": [collective_named(op) for op in ops],
        "operator": operator,
        "buffer": buffer,
        "rounds": rounds,
        "in_place": in_place,
        "uneven": uneven,
    }
    if max_members is not None:
        declared["max_members"] = max_members
    listed = {name: list(values) for name, values in (parameters or {}).items()}
    return lambda function: Algorithm(function, declared, listed)
