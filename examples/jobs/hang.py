"""A Gloo job of four CPU ranks that hangs, and dumps its flight recorder: hang.py FOLDER

Rank 2 stops before the third step. Everything stays on the loopback interface.
"""

import importlib
import os
import sys
import tempfile
import threading
import time
from pathlib import Path

RANKS = 4
STRAGGLER = 2

os.environ["TORCH_FR_BUFFER_SIZE"] = "2000"
os.environ["GLOO_SOCKET_IFNAME"] = "lo"
torch = importlib.import_module("torch")  # after the settings, which it reads once
dist = torch.distributed


def train(rank: int, arrived: threading.Event) -> None:
    for step in range(3):
        if step == 2:
            arrived.set()
            if rank == STRAGGLER:
                return
        dist.all_reduce(torch.ones(8))  # the others hang here


def run(rank: int, store: str, folder: Path) -> None:
    dist.init_process_group("gloo", f"file://{store}", rank=rank, world_size=RANKS)
    arrived = threading.Event()
    threading.Thread(target=train, args=(rank, arrived), daemon=True).start()
    arrived.wait()
    # A real job dumps from a watchdog. This one knows how many calls to wait for. Gloo retires a call
    # only after it has woken the caller, so the next may be recorded first.
    recorder = torch._C._distributed_c10d
    while recorder._dump_fr_trace_json().count(b"record_id") < 2 + (rank != STRAGGLER):
        time.sleep(0.05)
    while recorder._dump_fr_trace_json().count(b'"retired":true') < 2:
        time.sleep(0.05)
    (folder / f"trace_{rank}").write_bytes(recorder._dump_fr_trace())
    while len(list(folder.glob("trace_*"))) < RANKS:
        time.sleep(0.05)


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        for rank in range(RANKS):
            if os.fork() == 0:
                try:
                    run(rank, f"{scratch}/store", folder)
                except (RuntimeError, AttributeError) as error:
                    (folder / f"trace_{rank}").write_text(str(error))
                os._exit(0)
        for _ in range(RANKS):
            os.wait()


if __name__ == "__main__":
    main()
