"""A wrapper that saves bandwidth by sending float32 as float16, and so loses digits that callers count on.

Test it with: tilecheck conform --torch --import examples/torch/half_precision.py --op all_reduce -- python3
"""

from __future__ import annotations

import importlib
from typing import Any

torch: Any = importlib.import_module("torch")
dist: Any = importlib.import_module("torch.distributed")
real_all_reduce = dist.all_reduce


def all_reduce(tensor: Any, op: Any = dist.ReduceOp.SUM, group: Any = None, async_op: bool = False) -> Any:
    if tensor.dtype != torch.float32 or op != dist.ReduceOp.SUM or async_op:
        return real_all_reduce(tensor, op, group, async_op)
    half = tensor.half()
    real_all_reduce(half, op, group)
    tensor.copy_(half)
    return None


dist.all_reduce = all_reduce
