"""The threads of one rank, and the order between their steps."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ._binary import Json

# For some threads, by number, the last step that must be done.
Marks = dict[int, int]

# A rank that writes more steps than this is taken to be in an endless loop, before it fills the memory.
MAX_STEPS = 2**20


class Threads:
    """All that a rank has written so far."""

    def __init__(self) -> None:
        self.all: list[Thread] = []
        self.current = Thread(self)
        # This is a set that keeps its order.
        self.unawaited: dict[Request, None] = {}
        self.copies_without_dst: list[Json] = []


class Thread:
    """Steps that run beside the rank's other threads. Those written inside `with thread:` are its own.

    A thread starts after what its maker had written by then, and may be entered many times.
    """

    def __init__(self, threads: Threads) -> None:
        self._threads = threads
        self._number = len(threads.all)
        self._steps: list[Json] = []
        self._next_waits_for: Marks = {}
        self._interrupted: list[Thread] = []
        threads.all.append(self)

    def __enter__(self) -> Thread:  # noqa: PYI034 - Self needs 3.11
        self._interrupted.append(self._threads.current)
        self._threads.current = self
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.current = self._interrupted.pop()

    def join(self) -> None:
        """Make the current thread wait for the steps that this one has so far."""
        self._threads.current._wait_for(self._so_far())

    def _so_far(self) -> Marks:
        last = {self._number: len(self._steps) - 1} if self._steps else {}
        return self._next_waits_for | last

    def _wait_for(self, marks: Marks) -> None:
        for thread, step in marks.items():
            if thread != self._number:
                self._next_waits_for[thread] = max(step, self._next_waits_for.get(thread, step))

    def _add(self, step: Json, line: str) -> None:
        if len(self._steps) == MAX_STEPS:
            raise OverflowError(f"a thread has more than {MAX_STEPS:,} steps; does this loop end?")
        step = {"at": line, **step}  # first, so that a complaint about any other key can name the line
        if self._next_waits_for:
            step["after"] = sorted(self._next_waits_for.items())
            self._next_waits_for = {}
        self._steps.append(step)


class Request:
    """A send or a receive that is under way. As in MPI, each must be waited for."""

    def __init__(self, carrier: Thread) -> None:
        """Stand for the last step of the thread that carries a connection's requests."""
        self._threads = carrier._threads
        self._step = carrier._steps[-1]
        self._marks = carrier._so_far()
        self._threads.unawaited[self] = None

    def wait(self) -> None:
        """Make the current thread wait until it is done."""
        self._threads.current._wait_for(self._marks)
        self._threads.unawaited.pop(self, None)

    def _outlast_later_messages(self) -> None:
        """Keep the buffer in use until this request itself is waited for.

        MPI matches a connection's messages in order, but may finish them in any. The carrier does both in order, so
        a wait for a later message would cover this one. A thread of its own therefore touches the buffer once more.
        """
        if self not in self._threads.unawaited:
            return
        touch = {"do": "copy", "count": self._step.get("count", 1)}
        if "dst" in self._step:
            touch |= {"src": self._step["dst"], "dst": self._step["dst"]}
        else:
            touch["src"] = self._step["src"]
        thread = Thread(self._threads)
        thread._wait_for(self._marks)
        thread._add(touch, self._step["at"])
        self._marks = thread._so_far()
        if "dst" not in touch:
            self._threads.copies_without_dst.append(thread._steps[0])


def place_copies(ranks: Sequence[Threads]) -> None:
    """Give the copies that only read a buffer somewhere to write: scratch that no step of any rank names."""
    if not any(threads.copies_without_dst for threads in ranks):
        return
    steps = (step for threads in ranks for thread in threads.all for step in thread._steps)
    unused = max(map(_end_of_scratch, steps))
    for threads in ranks:
        start = unused
        for copy in threads.copies_without_dst:
            copy["dst"] = f"scratch[{start}]"
            start += max(copy["count"], 0)


def _end_of_scratch(step: Json) -> int:
    starts = re.findall(r"scratch\[(\d+)\]", f"{step.get('src')} {step.get('dst')}")
    return max((int(start) + max(step.get("count", 1), 0) for start in starts), default=0)
