"""Routers: a function from a tile to a broadcast tree, answering the `route` request."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from collections.abc import Set as AbstractSet
from typing import Any, TypeAlias

from ._binary import Json


class Tile(tuple[int, ...]):
    """The members of a tile as global ranks, with the last dimension varying fastest."""

    offset: int
    sizes: tuple[int, ...]
    strides: tuple[int, ...]

    def __new__(cls, offset: int, sizes: Sequence[int], strides: Sequence[int]) -> Tile:  # noqa: PYI034 - Self needs 3.11
        ranks = [offset]
        for size, stride in zip(sizes, strides, strict=True):
            ranks = [rank + position * stride for rank in ranks for position in range(size)]
        tile = super().__new__(cls, ranks)
        tile.offset = offset
        tile.sizes = tuple(sizes)
        tile.strides = tuple(strides)
        return tile

    def __getnewargs__(self) -> tuple[object, ...]:
        return self.offset, self.sizes, self.strides


# The rank at which a broadcast enters, or None if all are down, and its steps as (sender, receiver).
Route: TypeAlias = tuple[int | None, Iterable[Sequence[int]]]
RouteFunction: TypeAlias = Callable[[Tile, Any], Route]


class Router:
    """A function of a tile and the ranks that are down, with what it declares."""

    def __init__(self, function: RouteFunction, declared: Json) -> None:
        self.__wrapped__ = function
        self._declared = declared

    def __call__(self, tile: Tile, down: AbstractSet[int]) -> Route:
        return self.__wrapped__(tile, down)

    def _answer(self, request: Json) -> Json:
        if request["type"] == "hello":
            return {"requests": ["route"], **self._declared}
        route = self(Tile(**request["tile"]), set(request.get("down", [])))
        if not isinstance(route, tuple) or len(route) != 2:
            raise TypeError("a router returns a pair: the rank at which the broadcast enters, and the steps")
        ingress, steps = route
        return {"ingress": ingress, "steps": [list(step) for step in steps]}


def router(
    *, down: bool = True, max_members: int | None = None, max_depth: int | None = None, max_fan_out: int | None = None
) -> Callable[[RouteFunction], Router]:
    """Declare what a router promises. One without this decorator has the defaults.

    down: it routes around failed ranks.
    max_members: try no larger tiles than this.
    max_depth, max_fan_out: no tree is deeper, and no rank sends to more.
    """
    limits = {"max_members": max_members, "max_depth": max_depth, "max_fan_out": max_fan_out}
    declared = {"down": down} | {key: limit for key, limit in limits.items() if limit is not None}
    return lambda function: Router(function, declared)
