"""Check collectives, routers and actors from Python. The tilecheck binary does all the judging.

`assert_holds` is the call for a test. `check` returns the report on files.
"""

from ._actors import Actor
from ._algorithms import Algorithm, Unsupported, algorithm
from ._binary import BadInput
from ._checks import assert_holds, check
from ._chunks import Buffer, Chunks, Scratch
from ._logs import CastLog, JobLog
from ._rank import ANY, Rank
from ._report import CannotTell, Finding, Place, Report, Result, Violated
from ._routers import Router, Tile, router
from ._threads import Request, Thread

__all__ = [
    "ANY",
    "Actor",
    "Algorithm",
    "BadInput",
    "Buffer",
    "CannotTell",
    "CastLog",
    "Chunks",
    "Finding",
    "JobLog",
    "Place",
    "Rank",
    "Report",
    "Request",
    "Result",
    "Router",
    "Scratch",
    "Thread",
    "Tile",
    "Unsupported",
    "Violated",
    "algorithm",
    "assert_holds",
    "check",
    "router",
]
