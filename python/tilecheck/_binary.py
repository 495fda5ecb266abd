"""Finding and running the tilecheck binary."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]
Path: TypeAlias = str | os.PathLike[str]
FlagValue: TypeAlias = Path | int | Mapping[str, object] | Sequence[Path | int] | None

_BUNDLED = os.path.join(os.path.dirname(__file__), "bin")
_EXIT_BAD_INPUT = 2


class BadInput(ValueError):
    """tilecheck could not use a file, a flag or a declaration, so nothing was checked."""


def binary() -> str:
    """Return the wheel's own binary or, where the package runs from source, the one on the path."""
    found = shutil.which("tilecheck", path=os.pathsep.join([_BUNDLED, *os.get_exec_path()]))
    if found is None:
        raise FileNotFoundError("no tilecheck binary: install the wheel, or put one on the path")
    return found


def command_flags(flags: Mapping[str, FlagValue]) -> list[str]:
    """Spell keyword arguments as flags. A list repeats its flag, and None leaves it out."""
    words = []
    for keyword, value in flags.items():
        name = "--" + keyword.replace("_", "-")
        if isinstance(value, Mapping):
            words += [name, json.dumps(value)]
        elif isinstance(value, bool):
            words.append(f"{name}={value}")
        elif isinstance(value, Sequence) and not isinstance(value, str):
            words += [word for item in value for word in (name, str(item))]
        elif value is not None:
            words += [name, str(value)]
    return words


def start(arguments: Sequence[str], env: Mapping[str, str] | None = None) -> subprocess.Popen[str]:
    """Start the binary with a pipe for each of its streams."""
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [binary(), *arguments], stdin=pipe, stdout=pipe, stderr=pipe, env=env, encoding="utf-8", errors="replace"
    )


def finish(process: subprocess.Popen[str], stdin: str = "") -> subprocess.CompletedProcess[str]:
    """Wait for the binary to end."""
    stdout, stderr = process.communicate(stdin)
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def raise_if_refused(run: subprocess.CompletedProcess[str]) -> None:
    if run.returncode == _EXIT_BAD_INPUT:
        raise BadInput(run.stderr.strip().removeprefix("tilecheck: "))


def main() -> None:
    """Be the `tilecheck` command of the wheel."""
    command = [os.path.join(_BUNDLED, "tilecheck"), *sys.argv[1:]]
    if os.name == "nt":  # where exec would return to the shell before the binary ends
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
