"""The PyTorch side of `tilecheck conform --torch`.

It imports PyTorch once, and then forks the ranks of each job whose folder appears beside it. A rank reads its
memory from a file, makes the calls that it is told to make, and writes the memory back. It knows nothing of what
the memory should hold. Package mailbox describes the files and the replies, and job.go the orders.
"""

from __future__ import annotations

import datetime
import importlib
import itertools
import json
import multiprocessing
import os
import runpy
import signal
import sys
import time
from pathlib import Path
from typing import Any

# Threads do not survive a fork, and the ranks share the machine's cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# All ranks are on this machine, so Gloo need not listen anywhere else.
os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")

torch: Any = importlib.import_module("torch")
dist: Any = importlib.import_module("torch.distributed")

# A hang is for tilecheck to judge, so the backend must never turn one into an error on every rank.
NO_TIMEOUT = datetime.timedelta(hours=24)


class Mailbox:
    """The files of one rank."""

    def __init__(self, folder: Path, rank: int) -> None:
        self.orders = os.open(folder / f"orders.{rank}", os.O_RDONLY)
        self.replies = os.open(folder / f"replies.{rank}", os.O_WRONLY | os.O_APPEND)
        self.memory = folder / f"memory.{rank}"
        self.unread = b""

    def say(self, word: str, text: str = "") -> None:
        os.write(self.replies, f"{word} {' '.join(text.split())}\n".encode(errors="replace"))

    def next_line(self) -> bytes:
        pause = 0.0003
        while b"\n" not in self.unread:
            more = os.read(self.orders, 1 << 16)
            self.unread += more
            if not more:
                time.sleep(pause)
                pause = min(pause * 1.25, 0.01)
        line, self.unread = self.unread.split(b"\n", 1)
        return line


class Call:
    """One call, with its memory on the device and the names that its Python uses."""

    def __init__(self, order: dict[str, Any], contents: bytes, device: Any, names: dict[str, Any]) -> None:
        self.python: str = order["python"]
        self.host = bytearray(contents or b"\0")  # frombuffer refuses an empty buffer
        self.size = len(contents)
        self.on_host = torch.frombuffer(self.host, dtype=torch.uint8)
        self.memory = self.on_host.to(device)
        self.dtype = getattr(torch, order["dtype"])
        self.names = dict(names, work=None)
        for side in "send", "receive":
            self.names[side] = [self.tensor(**view) for view in order[side]]

    def tensor(self, shape: list[int], strides: list[int], start: int, own: bool) -> Any:
        empty = torch.empty(0, dtype=self.dtype, device=self.memory.device)
        storage = self.memory.untyped_storage()
        if own:
            storage = storage[start * empty.element_size() :]
            start = 0
        return empty.set_(storage, start, shape, strides)

    def start(self) -> None:
        exec(self.python, self.names)  # noqa: S102 - the text is from the table in functions.go

    def wait(self) -> None:
        if self.names["work"] is not None:
            self.names["work"].wait()

    def contents(self) -> memoryview:
        if self.memory is not self.on_host:
            self.on_host.copy_(self.memory)
        return memoryview(self.host)[: self.size]


def describe(error: BaseException) -> str:
    first_line = (str(error).strip().splitlines() or [""])[0]
    return f"{type(error).__name__}: {first_line}"


def obey(order: dict[str, Any], mailbox: Mailbox, device: Any, group: Any, refused: list[list[Call]]) -> None:
    names = {"torch": torch, "dist": dist, "group": group, "members": order["members"]}
    with mailbox.memory.open("rb") as file:
        calls = [Call(call, file.read(call["bytes"]), device, names) for call in order["calls"]]
    if order["late"]:
        mailbox.say("held")
        mailbox.next_line()
    mailbox.say("calling")
    try:
        for call in calls:
            call.start()
        for call in reversed(calls):
            call.wait()
        contents = [call.contents() for call in calls]
    except Exception as error:  # noqa: BLE001 - whatever a backend raises is for tilecheck to judge
        refused.append(calls)  # the backend may still hold the memory
        mailbox.say("error", describe(error))
        return
    with mailbox.memory.open("r+b") as file:
        file.writelines(contents)
    mailbox.say("done")


def join_job(folder: Path, rank: int, settings: dict[str, Any]) -> Any:
    """Loads the user's modules and makes the default group. Returns the rank's device."""
    size = settings["ranks"]
    os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank), WORLD_SIZE=str(size), LOCAL_WORLD_SIZE=str(size))
    sys.path.insert(0, os.getcwd())
    for module in settings["imports"]:
        if module.endswith(".py"):
            runpy.run_path(module)
        else:
            importlib.import_module(module)
    device = torch.device(settings["device"])
    if device.type != "cpu" and device.index is None:
        devices = getattr(torch, device.type)
        if devices.device_count() == 0:
            raise RuntimeError(f"this PyTorch sees no {device.type} device")
        device = torch.device(device.type, rank % devices.device_count())
        devices.set_device(device)
    store = (folder / "store").as_uri()
    dist.init_process_group(settings["backend"], init_method=store, rank=rank, world_size=size, timeout=NO_TIMEOUT)
    return device


def run_rank(folder: Path, rank: int, settings: dict[str, Any]) -> None:
    output = os.open(folder / f"output.{rank}", os.O_WRONLY | os.O_CREAT, 0o600)
    os.dup2(output, 1)
    os.dup2(output, 2)
    mailbox = Mailbox(folder, rank)
    groups: dict[tuple[int, ...], Any] = {}
    refused: list[list[Call]] = []
    try:
        device = join_job(folder, rank, settings)
        mailbox.say("ready", torch.__version__)
        while (line := mailbox.next_line()) != b"stop":
            order = json.loads(line)
            members = tuple(order["members"])
            if "calls" in order:
                obey(order, mailbox, device, groups.get(members), refused)
            else:
                groups[members] = dist.new_group(list(members), timeout=NO_TIMEOUT)
    except Exception as error:  # noqa: BLE001 - it is passed on
        mailbox.say("trouble", describe(error))
        sys.exit(1)
    dist.destroy_process_group()


def ending(ranks: list[Any]) -> str | None:
    """Says how a job ended: as its first rank to fail did, or well if all have left."""
    for rank, process in enumerate(ranks):
        if process.exitcode is not None and process.exitcode < 0:
            return f"rank {rank} got {signal.Signals(-process.exitcode).name}"
    for rank, process in enumerate(ranks):
        if process.exitcode:
            return f"rank {rank} left with exit status {process.exitcode}"
    return "exit status 0" if all(process.exitcode == 0 for process in ranks) else None


def run_job(folder: Path) -> None:
    settings = json.loads((folder / "settings").read_text())
    # An accelerator's runtime cannot be used across a fork.
    can_fork = settings["device"] == "cpu" and sys.platform == "linux"
    context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
    ranks = [context.Process(target=run_rank, args=(folder, rank, settings)) for rank in range(settings["ranks"])]
    for process in ranks:
        process.start()
    while (how := ending(ranks)) is None and (folder / "orders.0").exists():
        time.sleep(0.02)
    for process in ranks:
        process.kill()
    for process in ranks:
        process.join()
    (folder / "ending").write_text(how or "killed")
    (folder / "ending").rename(folder / "ended")


def main() -> None:
    if not dist.is_available():
        sys.exit("this PyTorch was built without torch.distributed")
    home = Path(__file__).resolve().parent
    for number in itertools.count(1):
        folder = home / f"job.{number}"
        while not (folder / "settings").exists():
            if not home.exists():
                return  # tilecheck has gone
            time.sleep(0.01)
        run_job(folder)


if __name__ == "__main__":
    main()
