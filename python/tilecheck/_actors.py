"""Actors: a class with handlers, answering the `start` and `step` requests of `explore --actors`."""

from __future__ import annotations

import contextlib
import contextvars
import difflib
import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, TypeAlias

from ._binary import BadInput, Json
from ._routers import Tile
from ._source import refuse_unrun
from ._values import Describer, Names

# A member's rank, or the name of a caller outside the mesh.
Address: TypeAlias = int | str


@dataclass
class _Step:
    """Who is handling an event, and what they have done about it."""

    rank: Address
    members: Tile
    names: Names
    timer: bool = False
    sent: list[tuple[Address, object]] = field(default_factory=list)
    delivered: list[str] = field(default_factory=list)
    results: list[Json] = field(default_factory=list)


_step: contextvars.ContextVar[_Step] = contextvars.ContextVar("step")


@contextlib.contextmanager
def _copying(what: str) -> Iterator[None]:
    """Refuse a value such as a lock or a closure. That is no fault of the protocol, so it is no finding."""
    try:
        yield
    except TypeError as error:
        raise BadInput(f"{what} cannot be copied and compared: {error}") from None


class Actor:
    """The base of a protocol. There is one instance for each member and each caller, made with no arguments.

    Keep all state in the instance's attributes: they are copied and compared between steps, and a story shows how they
    changed. A handler must depend on nothing else, such as a clock, a global or a mutable attribute of the class.
    """

    order: ClassVar[Literal["none", "fifo", "causal", "total"]] = "fifo"
    """The order of delivery that the protocol promises."""
    replies: ClassVar[bool] = False
    """Whether it promises a result for every cast."""

    @property
    def rank(self) -> Address:
        """This member's rank, or this caller's name."""
        return _step.get().rank

    @property
    def members(self) -> Tile:
        return _step.get().members

    # What happens to an actor.

    def on_cast(self, cast: str, to: list[int]) -> None:
        """The application casts to some members. `cast` is the id, such as "a/0"."""
        raise NotImplementedError(f"{type(self).__name__} has no on_cast")

    def on_message(self, sender: Address, body: Any) -> None:
        raise NotImplementedError(f"{type(self).__name__} has no on_message")

    def on_down(self, rank: int) -> None:
        """A member has crashed. Only an actor that watches is told."""

    def on_timeout(self) -> None:
        """The timer has fired, and is no longer running."""
        raise NotImplementedError(f"{type(self).__name__} has no on_timeout")

    def watches(self) -> bool:
        """Whether this actor is told of crashes: by default, if its class has an on_down. It is asked once."""
        return type(self).on_down is not Actor.on_down

    # What an actor can do.

    def send(self, to: Address, body: object) -> None:
        """Send a copy of any value."""
        with _copying("a message"):
            step = _step.get()
            step.sent.append((to, step.names.copy(body)))

    def deliver(self, cast: str) -> None:
        """Hand a cast to the application."""
        _step.get().delivered.append(cast)

    def result(self, cast: str, ranks: Iterable[Address]) -> None:
        """At the sender: end a cast, with the members that replied."""
        _step.get().results.append({"id": cast, "value": list(ranks)})

    def fail(self, cast: str, why: str) -> None:
        """At the sender: end a cast with an error."""
        _step.get().results.append({"id": cast, "error": why})

    def start_timer(self) -> None:
        """Run the actor's one timer, until it fires or is stopped. It has no length."""
        _step.get().timer = True

    def stop_timer(self) -> None:
        _step.get().timer = False


# The key of a state that says that the timer is running. No attribute has such a name.
_TIMER = "(timer)"


class ActorTable:
    """Answers for an actor class. The binary sees text for each state and body; the values stay here."""

    def __init__(self, actor_class: type[Actor]) -> None:
        _refuse_misspelt_handlers(actor_class)
        self._class = actor_class
        own_classes = [base for base in actor_class.__mro__ if base not in Actor.__mro__]
        modules = [sys.modules[base.__module__] for base in own_classes if base.__module__ in sys.modules]
        self._names = Names(vars(scope) for scope in [*own_classes, *modules])
        self._actors: dict[str, Actor] = {}
        self._bodies: dict[str, object] = {}
        self._tiles: dict[str, Tile] = {}

    def answer(self, request: Json) -> Json:
        if request["type"] == "hello":
            return {"requests": ["start", "step"], "order": self._class.order, "replies": self._class.replies}
        step = _Step(request["rank"], self._tile(request["tile"]), self._names)
        token = _step.set(step)
        try:
            return self._start(step) if request["type"] == "start" else self._handle(step, request)
        finally:
            _step.reset(token)

    def _start(self, step: _Step) -> Json:
        actor = self._class()
        if step != _Step(step.rank, step.members, step.names):
            raise RuntimeError("an actor cannot send, deliver or start its timer in __init__, only in a handler")
        _refuse_late_promises(actor)
        return {"watches": bool(actor.watches()), "state": self._keep_actor(actor, timer=False)}

    def _handle(self, step: _Step, request: Json) -> Json:
        actor = self._names.copy(self._actors[_key(request["state"])])
        event = request["event"]
        step.timer = _TIMER in request["state"] and event["kind"] != "timeout"
        refuse_unrun(self._call_handler(actor, event))
        return {
            "state": self._keep_actor(actor, timer=step.timer),
            "send": [[to, self._keep_body(body)] for to, body in step.sent],
            "deliver": step.delivered,
            "results": step.results,
            "timer": step.timer,
        }

    def _call_handler(self, actor: Any, event: Json) -> object:
        match event["kind"]:
            case "cast":
                return actor.on_cast(event["id"], event["to"])
            case "message":
                return actor.on_message(event["from"], self._names.copy(self._bodies[event["body"]]))
            case "down":
                return actor.on_down(event["rank"])
            case _:
                return actor.on_timeout()

    def _keep_actor(self, actor: Actor, *, timer: bool) -> Json:
        describer = Describer(self._names)
        describer.meet(actor)
        with _copying(f"the state of {self._class.__name__}"):
            state: Json = describer.attributes(actor.__reduce_ex__(4)[2])
        if timer:
            state[_TIMER] = "running"
        self._actors.setdefault(_key(state), actor)
        return state

    def _keep_body(self, body: object) -> str:
        with _copying("a message"):
            text = Describer(self._names).text(body)
        self._bodies.setdefault(text, body)
        return text

    def _tile(self, tile: Json) -> Tile:
        key = _key(tile)
        if key not in self._tiles:
            self._tiles[key] = Tile(**tile)
        return self._tiles[key]


def _refuse_misspelt_handlers(actor_class: type[Actor]) -> None:
    """A misspelt on_down would never be called, and the search would pass without it."""
    handlers = [name for name in vars(Actor) if name.startswith("on_")]
    others = [name for name in dir(actor_class) if name not in handlers]
    for handler in handlers:
        near = difflib.get_close_matches(handler, others, cutoff=0.85)
        if near and getattr(actor_class, handler) is getattr(Actor, handler):
            raise BadInput(f"{actor_class.__name__}.{near[0]} is no handler: did you mean {handler}?")


def _refuse_late_promises(actor: Actor) -> None:
    """Promises are read from the class. An instance may still use those names for state of its own."""
    promised = type(actor)
    orders = ("none", "fifo", "causal", "total")
    other_order = isinstance(actor.order, str) and actor.order in orders and actor.order != promised.order
    if other_order or (actor.replies is True and not promised.replies):
        raise BadInput(f"set order and replies in the body of the class {promised.__name__}, not in __init__")


def _key(value: Json) -> str:
    return json.dumps(value, sort_keys=True)
