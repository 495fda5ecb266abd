"""The calls that check something."""

import inspect
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from . import _binary
from ._actors import Actor, ActorTable
from ._algorithms import Algorithm
from ._binary import FlagValue, Json, Path
from ._report import CannotTell, Report, Violated, stored_report
from ._routers import RouteFunction, Router, router
from ._session import Session

Code: TypeAlias = Algorithm | Router | RouteFunction | type[Actor]

# A program of millions of steps takes Python longer to write than the binary waits by default.
_PATIENCE = ["--timeout", "30s"]
_CASE_NOTE = "to ask only a failing request again, give it to assert_holds as case='{...}'"


def check(*paths: Path, **flags: FlagValue) -> Report:
    """Return the report of `tilecheck check` on files or folders, whatever its verdict.

    Keywords are that command's flags: `rounds=3` is `--rounds 3`. A file that cannot be read raises BadInput.
    """
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise TypeError("check takes files and folders; give an algorithm, a router or an actor class to assert_holds")
    arguments = ["check", *_binary.command_flags(flags), "--format=json", "--", *(os.fspath(path) for path in paths)]
    return Report(stored_report(_binary.finish(_binary.start(arguments))))


def assert_holds(subject: Code | Path, **flags: FlagValue) -> Report:
    """Check an algorithm, a router, an actor class or a file, and return the report if every law holds.

    A violation raises Violated, which is an AssertionError, and a run that decides less than all raises CannotTell.
    Keywords are the flags of `conform`, or for actors of `explore`, or for a file of `check`.
    """
    __tracebackhide__ = True  # pytest then shows the user's line, and not this function
    if "max_members" in flags:
        raise TypeError("max_members belongs to the decorator, @tilecheck.algorithm or @tilecheck.router")
    if isinstance(subject, str | os.PathLike):
        report = check(subject, **flags)
    else:
        report = check_code(subject, _binary.command_flags(flags))
    if report.verdict == "violated":
        raise Violated(report)
    if report.verdict != "holds":
        raise CannotTell(report)
    return report


def check_code(code: Code, flags: Sequence[str]) -> Report:
    """Run the command that suits some code, with flags as a shell would give them."""
    command, answer = _adapter_for(code)
    name = getattr(inspect.unwrap(code), "__name__", "function")
    session = Session(lambda request: answer(request) | ({"name": name} if request["type"] == "hello" else {}))
    patience = _PATIENCE if isinstance(code, Algorithm) else []
    stored = stored_report(session.run([*command, *patience, *flags, "--format=json"]))
    notes = stored.setdefault("notes", [])
    if any(result["law"] == "conform/timely" and result["verdict"] == "violated" for result in stored["results"]):
        notes += [f"{line} was still running when its time ran out" for line in sorted(session.stuck_at)]
        notes.append("code that is only slow needs a longer timeout, or a lower max_members")
    _rewrite_replays(stored, command, _import_name(code, name))
    return Report(stored)


def _adapter_for(code: Any) -> tuple[list[str], Callable[[Json], Json]]:
    """Return the command that checks some code, and the function that answers its requests."""
    if isinstance(code, Algorithm | Router):
        return ["conform"], code._answer
    if isinstance(code, type) and issubclass(code, Actor):
        return ["explore", "--actors"], ActorTable(code).answer
    if callable(code) and not isinstance(code, type) and _looks_like_a_router(code):
        return _adapter_for(router()(code))
    raise TypeError(
        f"{code!r} is not an algorithm (a function under @tilecheck.algorithm), a router (a function of a tile and "
        "the ranks that are down) or a subclass of tilecheck.Actor"
    )


def _looks_like_a_router(function: Callable[..., object]) -> bool:
    """Whether it takes two arguments, and is not an algorithm that lacks its decorator."""
    try:
        bound = inspect.signature(function).bind("tile", "down")
    except TypeError:
        return False
    return bound.arguments.get("rank") != "tile"


def _import_name(code: Code, name: str) -> str | None:
    """Return FILE:NAME, if another process could load the code by it. To load a script would be to run it again."""
    module = sys.modules.get(inspect.unwrap(code).__module__)
    if (
        module is None
        or module.__name__ == "__main__"
        or getattr(module, name, None) is not code
        or not module.__file__
    ):
        return None
    return f"{module.__file__.removeprefix(os.getcwd() + os.sep)}:{name}"


def _python() -> str:
    """Return a short command that starts this interpreter, with the project's folders that pytest put on its path."""
    name = os.path.basename(sys.executable)
    command = shlex.quote(name if shutil.which(name) == sys.executable else sys.executable)
    inherited = [folder for folder in os.environ.get("PYTHONPATH", "").split(os.pathsep) if folder]
    here = os.getcwd() + os.sep
    added = [
        folder.removeprefix(here)
        for folder in sys.path
        if folder.startswith(here) and folder not in inherited and not folder.startswith((sys.prefix, sys.base_prefix))
    ]
    return f"PYTHONPATH={shlex.quote(os.pathsep.join(added + inherited))} {command}" if added else command


def _rewrite_replays(stored: Json, command: Sequence[str], import_name: str | None) -> None:
    """Replace the binary's replay commands, whose relay leads nowhere once this run is over."""
    for result in stored["results"]:
        if "replay" not in result:
            continue
        flags = result.pop("replay").removeprefix(shlex.join(["tilecheck", *command])).rpartition(" -- ")[0]
        flags = flags.replace(" " + shlex.join(_PATIENCE), "", 1)
        if import_name:
            result["replay"] = f"{_python()} -m tilecheck {shlex.quote(import_name)}{flags}"
        elif "--case" in flags and _CASE_NOTE not in stored["notes"]:
            stored["notes"].append(_CASE_NOTE)
