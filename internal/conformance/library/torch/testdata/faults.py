"""Planted faults, put between the worker and a sound backend. Each function has one."""

from __future__ import annotations

import importlib
import os
import signal
import time
from collections.abc import Callable
from typing import Any

torch: Any = importlib.import_module("torch")
dist: Any = importlib.import_module("torch.distributed")

print("done", flush=True)  # what a library prints is no reply


def plant(fault: Callable[..., Any]) -> None:
    real = getattr(dist, fault.__name__)
    setattr(dist, fault.__name__, lambda *args, **options: fault(real, *args, **options))


def finish(work: Any) -> None:
    if work is not None:
        work.wait()


@plant
def all_reduce(real: Any, tensor: Any, **options: Any) -> Any:
    """Takes 64-bit integers through a double."""
    if tensor.dtype == torch.int64 and options["op"] == dist.ReduceOp.SUM:
        tensor.copy_(tensor.double())
    return real(tensor, **options)


@plant
def broadcast(real: Any, tensor: Any, src: int, **options: Any) -> Any:
    """Always sends from the first rank of a subgroup."""
    if options["group"] is not None:
        src = dist.get_global_rank(options["group"], 0)
    return real(tensor, src=src, **options)


@plant
def reduce(real: Any, tensor: Any, **options: Any) -> Any:
    """Leaves out the last element past 4,096."""
    return real(tensor[:-1] if len(tensor) > 4096 else tensor, **options)


@plant
def all_gather_into_tensor(real: Any, output: Any, tensor: Any, **options: Any) -> None:
    """Writes one element past the end."""
    finish(real(output, tensor, **options))
    output.as_strided([1], [1], output.storage_offset() + output.numel()).zero_()


@plant
def reduce_scatter_tensor(real: Any, output: Any, tensor: Any, **options: Any) -> None:
    """Uses its input as scratch space."""
    finish(real(output, tensor, **options))
    tensor.zero_()


@plant
def gather(real: Any, tensor: Any, tensors: Any, **options: Any) -> Any:
    """Gathers backwards with async_op."""
    return real(tensor, tensors[::-1] if tensors and options.get("async_op") else tensors, **options)


@plant
def all_gather(real: Any, tensors: Any, tensor: Any, **options: Any) -> Any:
    """Forgets the storage offset of its input."""
    return real(tensors, tensor.as_strided(tensor.shape, tensor.stride(), 0), **options)


@plant
def barrier(real: Any, **options: Any) -> None:
    """Waits for nobody."""


@plant
def scatter(real: Any, tensor: Any, tensors: Any, src: int, **options: Any) -> Any:
    """Never returns on a root other than 0."""
    if src > 0 and tensors:
        time.sleep(3600)
    return real(tensor, tensors, src=src, **options)


@plant
def all_to_all_single(real: Any, output: Any, tensor: Any, *splits: Any, **options: Any) -> Any:
    """Crashes on bfloat16."""
    if tensor.dtype == torch.bfloat16:
        os.kill(os.getpid(), signal.SIGKILL)
    return real(output, tensor, *splits, **options)


@plant
def monitored_barrier(real: Any, **options: Any) -> None:
    """Refuses every call."""
    raise NotImplementedError("not today")
