"""The threads of one rank, and the order between their steps."""

from __future__ import annotations

from ._binary import Json
from ._source import calling_line

# For some threads, by number, the last step that must be done.
Marks = dict[int, int]

# A rank that writes more steps than this is taken to be in an endless loop, before it fills the memory.
MAX_STEPS = 2**20


class Threads:
    """All that a rank has written so far."""

    def __init__(self) -> None:
        self.all: list[Thread] = []
        self.current = Thread(self)
        self.unawaited: list[Request] = []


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

    def _add(self, step: Json) -> None:
        if len(self._steps) == MAX_STEPS:
            raise OverflowError(f"a thread has more than {MAX_STEPS:,} steps; does this loop end?")
        step = {"at": calling_line(), **step}  # first, so that a complaint about any other key can name the line
        if self._next_waits_for:
            step["after"] = sorted(self._next_waits_for.items())
            self._next_waits_for = {}
        self._steps.append(step)


class Request:
    """A send or a receive that is under way. As in MPI, each must be waited for."""

    def __init__(self, thread: Thread) -> None:
        self._threads = thread._threads
        self._marks = thread._so_far()
        self._line = calling_line()
        self._threads.unawaited.append(self)

    def wait(self) -> None:
        """Make the current thread wait until it is done."""
        self._threads.current._wait_for(self._marks)
        if self in self._threads.unawaited:
            self._threads.unawaited.remove(self)
