#!/usr/bin/env python3
"""A mesh of real processes that writes a cast log: python3 mesh.py FOLDER [BUG]

Two callers cast to overlapping slices of eight ranks. A cast goes down a binary tree over its slice, each rank
delivers each sender's casts in order, and replies are added up on the way back. Every process has a clock that is
hours off and a log file of its own.
"""

import argparse
import json
import multiprocessing
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from multiprocessing.queues import Queue
from pathlib import Path

RANKS = 8
EVERYONE = tuple(range(RANKS))
CASTS = {
    "a": [EVERYONE, (4, 5, 6, 7), EVERYONE, (1, 3, 5, 7), EVERYONE],
    "b": [(2, 3, 6, 7), EVERYONE, (0, 1)],
}
BUGS = ["stream-per-slice", "drain-one", "early-flush"]

Name = int | str  # a rank, or a caller


@dataclass(frozen=True)
class Cast:
    id: str
    sender: str
    to: tuple[int, ...]
    stream: str
    sequence: dict[int, int]  # for each destination, how many earlier casts of the stream were for it

    def children(self, rank: int) -> tuple[int, ...]:
        first = 2 * self.to.index(rank) + 1
        return self.to[first : first + 2]

    def parent(self, rank: int) -> Name:
        position = self.to.index(rank)
        return self.to[(position - 1) // 2] if position else self.sender


@dataclass(frozen=True)
class Message:
    cast: Cast
    total: int | None = None  # set on the way up: the sum of a subtree's replies


class Network:
    """A mailbox for each process, and a count of the messages that are not yet handled."""

    def __init__(self, names: list[Name]) -> None:
        self.mailboxes: dict[Name, Queue[Message | None]] = {name: multiprocessing.Queue() for name in names}
        self.unhandled = multiprocessing.Value("i", len(CASTS))  # each caller's casting counts as one

    def send(self, to: Name, message: Message) -> None:
        with self.unhandled.get_lock():
            self.unhandled.value += 1
        self.mailboxes[to].put(message)

    def handled(self) -> None:
        """Once nothing is on its way, tell every process to stop."""
        with self.unhandled.get_lock():
            self.unhandled.value -= 1
            if self.unhandled.value == 0:
                for mailbox in self.mailboxes.values():
                    mailbox.put(None)


class Actor:
    def __init__(self, name: Name, network: Network, folder: Path, bug: str | None, skew_hours: int) -> None:
        self.name = name
        self.network = network
        self.path = folder / f"{name}.log"
        self.bug = bug
        self.skew = skew_hours * 3600 * 10**9
        self.next_in: Counter[str] = Counter()
        self.waiting: dict[tuple[str, int], Cast] = {}
        self.parts: defaultdict[str, list[int]] = defaultdict(list)

    def log(self, event: str, **keys: object) -> None:
        now = time.time_ns() + self.skew
        print(json.dumps({"rank": self.name, "event": event, **keys, "begin": now, "end": now}), file=self.file)

    def run(self) -> None:
        with self.path.open("w", buffering=1) as self.file:
            print(f"INFO {self.name} is up", file=self.file)
            if self.name == 0:
                print(json.dumps({"format": "tilecheck-casts/1", "ranks": RANKS, "combine": "sum"}), file=self.file)
            if isinstance(self.name, str):
                self.make_casts(self.name)
            while message := self.network.mailboxes[self.name].get():
                if isinstance(self.name, str):
                    self.log("result", id=message.cast.id, value=message.total)
                elif message.total is None:
                    self.receive(self.name, message.cast)
                else:
                    self.join(self.name, message.cast, message.total)
                self.network.handled()
            self.log("end")

    def make_casts(self, sender: str) -> None:
        numbered: Counter[tuple[str, int]] = Counter()
        casts = []
        for number, to in enumerate(CASTS[sender]):
            stream = f"{sender}{to}" if self.bug == "stream-per-slice" else sender
            casts.append(Cast(f"{sender}/{number}", sender, to, stream, {rank: numbered[stream, rank] for rank in to}))
            numbered.update((stream, rank) for rank in to)
            self.log("cast", id=casts[-1].id, to=to, replies=True)
        for cast in reversed(casts):  # the worst that a network can do, so that the reorder buffers have work
            self.pass_on(cast, cast.to[0])
        self.network.handled()

    def pass_on(self, cast: Cast, to: int) -> None:
        self.log("send", id=cast.id, peer=to)
        self.network.send(to, Message(cast))

    def receive(self, rank: int, cast: Cast) -> None:
        self.log("receive", id=cast.id, peer=cast.parent(rank))
        for child in cast.children(rank):
            self.pass_on(cast, child)
        self.waiting[cast.stream, cast.sequence[rank]] = cast
        while ready := self.waiting.pop((cast.stream, self.next_in[cast.stream]), None):
            self.next_in[cast.stream] += 1
            self.log("deliver", id=ready.id)
            self.log("reply", id=ready.id, value=2**rank)
            self.join(rank, ready, 2**rank)
            if self.bug == "drain-one" and ready is not cast:
                break

    def join(self, rank: int, cast: Cast, part: int) -> None:
        self.parts[cast.id].append(part)
        awaited = 1 + len(cast.children(rank))
        if self.bug == "early-flush" and rank == 3:
            awaited = 1
        if len(self.parts[cast.id]) == awaited:
            self.network.send(cast.parent(rank), Message(cast, sum(self.parts[cast.id])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("bug", nargs="?", choices=BUGS)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    names: list[Name] = [*EVERYONE, *CASTS]
    network = Network(names)
    actors = [Actor(name, network, args.folder, args.bug, skew_hours=i * 7 % 10 - 5) for i, name in enumerate(names)]
    processes = [multiprocessing.Process(target=actor.run) for actor in actors]
    for process in processes:
        process.start()
    for process in processes:
        process.join()


if __name__ == "__main__":
    main()
