"""Shows, without tilecheck, that Gloo in PyTorch 2.10 ignores the strides of a tensor.

Each collective is called on every other element of a tensor, on two ranks. A sound backend prints nothing.
"""

from __future__ import annotations

import importlib
import os
import sys
import tempfile
from typing import Any

torch: Any = importlib.import_module("torch")
dist: Any = importlib.import_module("torch.distributed")


def run(rank: int, store: str) -> None:
    dist.init_process_group("gloo", init_method=store, rank=rank, world_size=2)
    blocks = [torch.tensor([1, 2]), torch.tensor([3, 4])]
    # Each has the call, and what rank 1 should then hold. Every view starts as [1, 2] * (rank + 1), among sevens.
    calls: dict[str, tuple[Any, list[int]]] = {
        "all_reduce": (lambda view: dist.all_reduce(view), [3, 7, 6, 7]),
        "reduce": (lambda view: dist.reduce(view, dst=1), [3, 7, 6, 7]),
        "reduce_scatter": (lambda view: dist.reduce_scatter(view, blocks), [6, 7, 8, 7]),
        "broadcast": (lambda view: dist.broadcast(view, src=0), [1, 7, 2, 7]),
        "scatter": (lambda view: dist.scatter(view, blocks if rank == 0 else None, src=0), [3, 7, 4, 7]),
        "all_to_all_single": (lambda view: dist.all_to_all_single(view, blocks[rank]), [2, 7, 4, 7]),
    }
    wrong = False
    for name, (call, want) in calls.items():
        memory = torch.tensor([rank + 1, 7, 2 * (rank + 1), 7])
        call(memory[::2])
        if rank == 1 and memory.tolist() != want:
            print(f"{name}: rank 1 has {memory.tolist()}, not {want}", flush=True)
            wrong = True
    dist.destroy_process_group()
    sys.exit(wrong)


if __name__ == "__main__":
    os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")
    with tempfile.TemporaryDirectory() as folder:
        torch.multiprocessing.start_processes(run, (f"file://{folder}/store",), nprocs=2)
