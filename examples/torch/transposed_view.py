"""Shows, without tilecheck, that Gloo in PyTorch 2.10 adds matrices in the order of their memory.

Both ranks hold [[1, 2], [3, 4]], but rank 1 stores it column by column. A sound backend prints nothing.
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
    matrix = torch.tensor([[1, 2], [3, 4]]) if rank == 0 else torch.tensor([[1, 3], [2, 4]]).t()
    dist.all_reduce(matrix)
    dist.destroy_process_group()
    if matrix.tolist() != [[2, 4], [6, 8]]:
        sys.exit(f"rank {rank} has {matrix.tolist()}, not [[2, 4], [6, 8]]")


if __name__ == "__main__":
    os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")
    with tempfile.TemporaryDirectory() as folder:
        torch.multiprocessing.start_processes(run, (f"file://{folder}/store",), nprocs=2)
