"""Text for Python values, which the explorer compares in their place.

Two values get the same text only if code cannot tell them apart. So the text has a value's types, the order of its
dicts, and which of its mutable parts are one object. It leaves out the order of a set, which Python does not
promise. An object is taken apart as `copy.deepcopy` takes it apart, so what is compared is what is copied.
"""

from __future__ import annotations

import copy
import copyreg
import enum
import types
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

_Value = TypeVar("_Value")
_PLAIN = (type(None), bool, int, float, complex, str, bytes, range)
_NAMED = (type, types.FunctionType, types.BuiltinFunctionType)


class Names:
    """A short name for each class, function and constant. Two that share a name are told apart by primes.

    A constant is an object that code can know only by its identity, such as a sentinel, and that has a name in one of
    the given scopes. It is never copied.
    """

    def __init__(self, scopes: Iterable[Mapping[str, object]] = ()) -> None:
        self._given: dict[object, str] = {}
        self.constants: dict[int, object] = {}
        for scope in scopes:
            for name, value in scope.items():
                if type(value).__eq__ is object.__eq__ and not isinstance(value, _NAMED) and value is not None:
                    self.constants[id(value)] = value
                    self._name(id(value), name)

    def copy(self, value: _Value) -> _Value:
        return copy.deepcopy(value, dict(self.constants))

    def of(self, value: Any) -> str:
        if id(value) in self.constants:
            return self._given[id(value)]
        key = value
        if isinstance(value, types.FunctionType) and "<locals>" in value.__qualname__:
            if value.__closure__ or value.__defaults__ or value.__kwdefaults__:
                raise TypeError(
                    f"{value.__name__} holds values that would not be copied with it; use functools.partial"
                )
            key = value.__code__  # which is the same each time the function is made
        if isinstance(value, types.BuiltinFunctionType) and not isinstance(value.__self__, types.ModuleType | None):
            raise TypeError(f"{value.__qualname__} is bound to an object that would not be copied with it")
        return self._name(key, value.__name__)

    def _name(self, key: object, name: str) -> str:
        if key not in self._given:
            while name in self._given.values():
                name += "'"
            self._given[key] = name
        return self._given[key]


class Describer:
    """Describes the parts of one state or one message. A mutable object that comes again is a reference."""

    def __init__(self, names: Names, seen: dict[int, tuple[int, object]] | None = None) -> None:
        self._names = names
        # By id: each mutable object's number, and the object, which is kept so that no other takes its id.
        self._seen = seen or {}

    def meet(self, value: object) -> None:
        self._seen[id(value)] = (len(self._seen), value)

    def text(self, value: Any) -> str:
        kind = type(value)
        if kind in _PLAIN:
            return repr(value)
        if isinstance(value, _NAMED) or id(value) in self._names.constants:
            return self._names.of(value)
        if kind is object:
            raise TypeError(
                "a copy of an object() is another object; use None, an enum or a global of the actor's module"
            )
        if isinstance(value, enum.Enum):
            return f"{self._names.of(kind)}.{value.name or value.value}"
        if kind is tuple:
            return f"({self._joined(value)}{',' * (len(value) == 1)})"
        if kind is frozenset:
            return f"frozenset({self._set(value)})"
        if id(value) in self._seen:
            return f"object #{self._seen[id(value)][0]} again"
        self.meet(value)
        if kind is list:
            return f"[{self._joined(value)}]"
        if kind is dict:
            return f"{{{', '.join(self._pairs(value.items()))}}}"
        if kind is set:
            return self._set(value) if value else "set()"
        return self._object(value)

    def _joined(self, values: Any) -> str:
        return ", ".join(self.text(value) for value in values)

    def _pairs(self, items: Any) -> list[str]:
        return [f"{self.text(key)}: {self.text(value)}" for key, value in items]

    def _set(self, values: Any) -> str:
        ordered = sorted(values, key=lambda value: Describer(self._names, dict(self._seen)).text(value))
        return f"{{{self._joined(ordered)}}}"

    def _object(self, value: Any) -> str:
        recipe = value.__reduce_ex__(4)
        if isinstance(recipe, str):  # the name of a global
            return recipe
        maker, arguments, state, items, pairs = (*recipe, None, None, None)[:5]
        if maker is copyreg.__newobj__:  # type: ignore[attr-defined]
            maker, *arguments = arguments
        parts = [self.text(argument) for argument in arguments]
        if items is not None:
            parts.append(self.text(list(items)))
        if pairs is not None:
            parts.append(self.text(dict(pairs)))
        parts += [f"{name}={text}" for name, text in self.attributes(state).items()]
        return f"{self.text(maker)}({', '.join(parts)})"

    def attributes(self, state: Any) -> dict[str, str]:
        """Describe an object's state, as `__reduce_ex__` gives it, attribute by attribute."""
        if state is None:
            return {}
        has_slots = (
            isinstance(state, tuple) and len(state) == 2 and all(isinstance(half, dict | None) for half in state)
        )
        if has_slots:
            state = (state[0] or {}) | (state[1] or {})
        if not isinstance(state, dict) or not all(isinstance(name, str) for name in state):
            return {"__state__": self.text(state)}
        return {name: self.text(state[name]) for name in sorted(state)}
