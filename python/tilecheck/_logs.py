"""Writers of the logs that `tilecheck check` reads. Each process writes one file, in a folder that all may share."""

from __future__ import annotations

import contextlib
import itertools
import json
import operator
import pathlib
import threading
import urllib.parse
from collections.abc import Iterable, Iterator
from typing import Literal, TypeVar

from ._binary import Json, Path
from ._source import calling_line

_Self = TypeVar("_Self", bound="_Log")


class _Log:
    """A file of JSON Lines. Each is flushed, so that a process that hangs or is killed loses none."""

    def __init__(self, folder: Path, name: str, header: Json, last_line: Json) -> None:
        self.path = pathlib.Path(folder, urllib.parse.quote(name, safe="") + ".jsonl")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._file = self.path.open("w", encoding="utf-8", buffering=1)
        self._lock = threading.Lock()
        self._last_line = last_line
        self._write(header)

    def end(self) -> None:
        """Say that this process has done all it was to do, and close the file. `with` does so unless it raises."""
        if not self._file.closed:
            self._write(self._last_line)
            self._file.close()

    def __enter__(self: _Self) -> _Self:  # noqa: PYI019 - Self needs 3.11
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        with self._file:
            if error_type is None:
                self.end()

    def _write(self, keys: Json) -> None:
        line = json.dumps({key: value for key, value in keys.items() if value is not None}, default=operator.index)
        with self._lock:
            self._file.write(line + "\n")


class CastLog(_Log):
    """What one member or caller of a mesh casts, delivers and replies.

    rank: the member's rank, or the caller's name.
    ranks: how many members the mesh has.
    order: the order of delivery that it promises.
    combine: how replies are joined into a result.
    """

    def __init__(
        self,
        folder: Path,
        rank: int | str,
        *,
        ranks: int,
        order: Literal["none", "fifo", "causal", "total"] = "fifo",
        combine: Literal["sum", "min", "max", "append"] | None = None,
    ) -> None:
        header = {"format": "tilecheck-casts/1", "ranks": ranks, "order": order, "combine": combine}
        super().__init__(folder, f"casts-{rank}", header, {"rank": rank, "event": "end"})
        self._rank = rank

    def cast(self, cast: str | int, to: Iterable[int] | str, *, value: object = None, replies: bool = False) -> None:
        """`to` is ranks, or text such as "all" or "0-3,8". `replies` promises a result."""
        self._event("cast", cast, to=to if isinstance(to, str) else list(to), value=value, replies=replies)

    def deliver(self, cast: str | int, value: object = None) -> None:
        self._event("deliver", cast, value=value)

    def reply(self, cast: str | int, value: object) -> None:
        """Give this member's own answer."""
        self._event("reply", cast, value=value)

    def result(self, cast: str | int, value: object) -> None:
        """At the sender: give all replies combined."""
        self._event("result", cast, value=value)

    def fail(self, cast: str | int, why: str) -> None:
        """At the sender: end a cast with an error."""
        self._event("result", cast, error=why)

    def send(self, cast: str | int, peer: int | str) -> None:
        """Note a hop, so that a finding can say where a lost cast was last seen."""
        self._event("send", cast, peer=peer)

    def receive(self, cast: str | int, peer: int | str) -> None:
        self._event("receive", cast, peer=peer)

    def crash(self, rank: int | str) -> None:
        """Say that a process has died."""
        self._write({"rank": rank, "event": "crash"})

    def _event(self, event: str, cast: str | int, **keys: object) -> None:
        self._write({"rank": self._rank, "event": event, "id": cast, **keys})


class JobLog(_Log):
    """The collective calls of one rank of a job, from which tilecheck tells who made it hang."""

    def __init__(self, folder: Path, rank: int, *, ranks: int) -> None:
        header = {"format": "tilecheck-job/1", "ranks": ranks, "rank": rank}
        super().__init__(folder, f"job-{rank}", header, {"rank": rank, "end": True})
        self._rank = rank
        self._ids = itertools.count(1)
        self._never_entered: dict[int, str] = {}

    def end(self) -> None:
        for line in self._never_entered.values():
            raise RuntimeError(f"the call at {line} was not logged: write it as `with log.call(...):`")
        super().end()

    def group(self, name: str, members: Iterable[int]) -> None:
        """Name a group. "world" needs no naming."""
        self._write({"group": name, "members": list(members)})

    def call(
        self,
        op: str,
        *,
        group: str = "world",
        count: int | None = None,
        type: str | None = None,
        root: int | None = None,
        operator: str | None = None,
        peer: int | None = None,
        tag: int | None = None,
    ) -> contextlib.AbstractContextManager[None]:
        """Log the call that a `with` block makes, with its line: as started, and then as finished or failed."""
        agreed = {"count": count, "type": type, "root": root, "operator": operator}
        number = next(self._ids)
        line = calling_line()
        self._never_entered[number] = line
        return self._logging(number, {"op": op, "group": group, **agreed, "peer": peer, "tag": tag, "source": line})

    @contextlib.contextmanager
    def _logging(self, number: int, call: Json) -> Iterator[None]:
        del self._never_entered[number]
        identity = {"rank": self._rank, "id": number}
        self._write({**identity, **call, "state": "started"})
        try:
            yield
        except BaseException:
            self._write({**identity, "state": "failed"})
            raise
        self._write({**identity, "state": "finished"})
