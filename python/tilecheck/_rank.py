"""What an algorithm sees of one rank, and the steps that it can write."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any, Final, Literal, TypeAlias

from ._binary import Json
from ._chunks import Chunks, Scratch
from ._collectives import Call
from ._source import calling_line
from ._threads import Request, Thread, Threads

ANY: Final = "any"
"""In place of the rank to receive from: whichever sends first."""

Source: TypeAlias = int | Literal["any"]
# The rounds take the entries of a list in turn, as with a double buffer.
Memory: TypeAlias = Chunks | Sequence[Chunks]
Flag: TypeAlias = str | int | Sequence[str | int]
Number: TypeAlias = int | Sequence[int]
# The thread that makes the requests, "to" or "from", the peer, the tag and the channel.
_Connection: TypeAlias = tuple[Thread, str, Source, int, int]


class Rank:
    """One rank of one call. Its methods write steps down; tilecheck runs them later, under every timing.

    A peer always comes first, and `src` before `dst`. `a + b` below is the operator of the reduction.
    """

    def __init__(self, call: Call, rank: int) -> None:
        self.id = rank
        self.size = call.size
        self.root = call.root
        self.op = call.op
        self.in_place = call.in_place
        self.input, self.output = call.buffers(rank)
        self.scratch = Scratch()
        self._call = call
        self._threads = Threads()
        # A thread for the requests on each connection keeps them in order, as MPI does.
        self._carriers: dict[_Connection, Thread] = {}
        self._last_requests: dict[_Connection, Request] = {}

    @property
    def count(self) -> int:
        """The chunks in a block."""
        if self._call.count is None:
            raise ValueError("this call's blocks are uneven: use rank.counts, or a buffer's block()")
        return self._call.count

    @property
    def counts(self) -> list[Any]:
        """Each member's count or, where ranks trade blocks, a row for each sender. They may be uneven if declared so."""
        return self._call.each_count()

    def cut_into(self, count: int) -> None:
        """Choose the chunks in a block, in place of the counts that are swept. Every rank must, before its steps."""
        if self._call.counts is not None:
            raise ValueError("an algorithm that takes uneven blocks cannot choose their count")
        self._call = dataclasses.replace(self._call, count=count)
        self.input, self.output = self._call.buffers(self.id)

    def thread(self) -> Thread:
        """Start a thread. The call returns when all its threads are done."""
        thread = Thread(self._threads)
        thread._wait_for(self._threads.current._so_far())
        return thread

    # Within the rank.

    def copy(self, src: Memory, dst: Memory) -> None:
        """dst = src."""
        self._write({"do": "copy"}, src, dst)

    def combine(self, src: Memory, dst: Memory, *, swap: bool = False) -> None:
        """dst = dst + src, or with `swap`, src + dst."""
        self._write({"do": "combine", **_given(swap=swap)}, src, dst)

    def clear(self, dst: Memory) -> None:
        """dst = the operator's identity."""
        self._write({"do": "clear"}, None, dst)

    # Messages.

    def send(self, to: int, src: Memory, *, tag: int = 0, channel: int = 0, lend: bool = False) -> None:
        """Send src. With `lend`, only a reference goes, and src is read when the message is received."""
        step: Json = {"do": "send", "to": to}
        if lend:
            step["lend"] = True
        self._write_message(step, src, None, tag, channel)

    def receive(
        self, source: Source, dst: Memory, *, tag: int = 0, channel: int = 0, send_to: int | None = None
    ) -> None:
        """dst = the message. With `send_to`, pass it on in the same step."""
        step: Json = {"do": "receive", "from": source}
        if send_to is not None:
            step |= {"do": "receive-send", "to": send_to}
        self._write_message(step, None, dst, tag, channel)

    def receive_combine(
        self,
        source: Source,
        src: Memory,
        dst: Memory | None = None,
        *,
        swap: bool = False,
        tag: int = 0,
        channel: int = 0,
        send_to: int | None = None,
    ) -> None:
        """dst = src + the message, or with `swap`, the message + src. dst is by default src.

        With `send_to`, pass the sum on in the same step, and keep it only if there is a dst.
        """
        step: Json = {"do": "receive-combine", "from": source}
        if swap:
            step["swap"] = True
        if send_to is not None:
            step |= {"do": "receive-combine-forward" if dst is None else "receive-combine-send", "to": send_to}
        elif dst is None:
            dst = src
        self._write_message(step, src, dst, tag, channel)

    def isend(self, to: int, src: Memory, *, tag: int = 0, channel: int = 0) -> Request:
        """Start a send. src must not change until the request has been waited for."""
        return self._start({"do": "send", "to": to}, src, None, tag, channel)

    def ireceive(self, source: Source, dst: Memory, *, tag: int = 0, channel: int = 0) -> Request:
        """Start a receive. dst must be left alone until the request has been waited for."""
        return self._start({"do": "receive", "from": source}, None, dst, tag, channel)

    def sendrecv(self, to: int, src: Memory, source: Source, dst: Memory, *, tag: int = 0, channel: int = 0) -> None:
        """Send and receive at the same time, so that no buffering is needed."""
        sending = self.isend(to, src, tag=tag, channel=channel)
        self.receive(source, dst, tag=tag, channel=channel)
        sending.wait()

    # A peer's memory.

    def put(
        self,
        to: int,
        src: Memory,
        dst: Memory,
        *,
        blocking: bool = False,
        flag: Flag | None = None,
        set: Number | None = None,
        add: Number | None = None,
        per_round: int | None = None,
        relaxed: bool = False,
    ) -> None:
        """The peer's dst = src, at any later time. `blocking` reads src now. With a flag, signal once it has landed."""
        options = _given(blocking=blocking, flag=flag, set=set, add=add, per_round=per_round, relaxed=relaxed)
        self._write({"do": "put", "to": to, **options}, src, dst)

    def store(
        self,
        to: int,
        src: Memory,
        dst: Memory,
        *,
        flag: Flag | None = None,
        set: Number | None = None,
        add: Number | None = None,
        per_round: int | None = None,
        relaxed: bool = False,
    ) -> None:
        """The peer's dst = src, now, as in mapped memory. With a flag, then signal."""
        options = _given(flag=flag, set=set, add=add, per_round=per_round, relaxed=relaxed)
        self._write({"do": "store", "to": to, **options}, src, dst)

    def get(self, source: int, src: Memory, dst: Memory) -> None:
        """dst = the peer's src, at any later time."""
        self._write({"do": "get", "from": source}, src, dst)

    def load(self, source: int, src: Memory, dst: Memory) -> None:
        """dst = the peer's src, now."""
        self._write({"do": "load", "from": source}, src, dst)

    def load_combine(self, source: int, src: Memory, dst: Memory, *, swap: bool = False) -> None:
        """dst = dst + the peer's src, now."""
        self._write({"do": "load-combine", "from": source, **_given(swap=swap)}, src, dst)

    def fence(self, to: int | None = None) -> None:
        """Make later puts and signals to a peer, by default each, take effect after the earlier ones."""
        self._write({"do": "fence", **_given(to=to)})

    def flush(self, to: int | None = None) -> None:
        """Wait for the earlier puts, gets and signals with a peer, by default each. This is SHMEM's quiet."""
        self._write({"do": "flush", **_given(to=to)})

    # Flags.

    def signal(
        self,
        to: int,
        flag: Flag,
        *,
        set: Number | None = None,
        add: Number | None = None,
        per_round: int | None = None,
        relaxed: bool = False,
    ) -> None:
        """Set a peer's flag, or add to it. `per_round` times the round is added to the number."""
        options = _given(set=set, add=add, per_round=per_round, relaxed=relaxed)
        self._write({"do": "signal", "to": to, "flag": flag, **options})

    def wait(
        self,
        flag: Flag,
        *,
        equals: Number | None = None,
        at_least: Number | None = None,
        take: Number | None = None,
        per_round: int | None = None,
        relaxed: bool = False,
    ) -> None:
        """Wait for this rank's own flag to have a value. `take` waits for at least that much, and subtracts it."""
        options = _given(equals=equals, at_least=at_least, take=take, per_round=per_round, relaxed=relaxed)
        self._write({"do": "wait", "flag": flag, **options})

    def _write(self, step: Json, src: Memory | None = None, dst: Memory | None = None) -> None:
        count = None
        if src is not None:
            step["src"], count = _address(src)
        if dst is not None:
            step["dst"], room = _address(dst)
            if count is not None and count != room:
                raise ValueError(f"{src} and {dst} differ in length")
            count = room
        if count is not None and count != 1:
            step["count"] = count
        self._threads.current._add(step, calling_line())

    def _write_message(self, step: Json, src: Memory | None, dst: Memory | None, tag: int, channel: int) -> None:
        if tag:
            step["tag"] = tag
        if channel:
            step["channel"] = channel
        if self._carriers:
            for connection in self._connections(step, tag, channel):
                if connection in self._carriers:
                    self._pass_last_request(connection)
                    self._carriers[connection].join()  # a message does not overtake the requests before it
        self._write(step, src, dst)

    def _start(self, step: Json, src: Memory | None, dst: Memory | None, tag: int, channel: int) -> Request:
        (connection,) = self._connections(step, tag, channel)
        if connection not in self._carriers:
            self._carriers[connection] = Thread(self._threads)
        self._pass_last_request(connection)
        carrier = self._carriers[connection]
        carrier._wait_for(self._threads.current._so_far())
        with carrier:
            self._write_message(step, src, dst, tag, channel)
        request = Request(carrier)
        self._last_requests[connection] = request
        return request

    def _pass_last_request(self, connection: _Connection) -> None:
        if connection in self._last_requests:
            self._last_requests.pop(connection)._outlast_later_messages()

    def _connections(self, step: Json, tag: int, channel: int) -> list[_Connection]:
        return [(self._threads.current, end, step[end], tag, channel) for end in ("to", "from") if end in step]

    def _program(self) -> Json:
        """Return the rank's entry in a program file."""
        for request in self._threads.unawaited:
            raise ValueError(f"rank {self.id} returns without waiting for the request of {request._step['at']}")
        return {"rank": self.id, "threads": [thread._steps for thread in self._threads.all]}


def _given(**options: object) -> Json:
    return {key: value for key, value in options.items() if value is not None and value is not False}


def _address(memory: Memory) -> tuple[str | list[str], int]:
    """Return the first chunk as a program file names it, and the count."""
    if isinstance(memory, Chunks):
        return f"{memory._buffer}[{memory._start}]", memory._count
    if not isinstance(memory, list | tuple) or not memory or not all(isinstance(run, Chunks) for run in memory):
        raise TypeError(f"{memory!r} is not chunks, such as rank.input[0] or rank.scratch[0:4]")
    if len({run._count for run in memory}) > 1:
        raise ValueError(f"{memory} differ in length")
    return [f"{run._buffer}[{run._start}]" for run in memory], memory[0]._count
