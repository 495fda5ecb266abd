"""Check an algorithm, a router or an actor class from a shell. The replay command of a finding has this form."""

import argparse
import importlib
import pathlib
import sys

from ._binary import BadInput
from ._checks import Code, check_code
from ._report import CannotTell, exit_code


def load(import_name: str) -> Code:
    """Import FILE:NAME as pytest would: from the nearest folder above it that is not a package."""
    file, _, name = import_name.rpartition(":")
    path = pathlib.Path(file).absolute()
    if path.suffix != ".py" or not path.is_file():
        raise BadInput(f"{import_name} is not a Python file and a name in it, such as ring.py:ring")
    root = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    sys.path.insert(0, str(root))
    try:
        module = importlib.import_module(".".join(path.relative_to(root).with_suffix("").parts))
    except (Exception, SystemExit) as error:
        raise BadInput(f"{file} cannot be imported: {type(error).__name__}: {error}") from error
    if not hasattr(module, name):
        raise BadInput(f"{file} defines no {name}")
    code: Code = getattr(module, name)
    return code


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tilecheck",
        description=__doc__,
        epilog="Other flags go to `tilecheck conform`, or for actors to `tilecheck explore`.",
        allow_abbrev=False,
    )
    parser.add_argument("code", metavar="FILE:NAME")
    parser.add_argument("--format", choices=["text", "json", "junit", "html"], default="text")
    arguments, flags = parser.parse_known_args()
    try:
        report = check_code(load(arguments.code), flags)
    except (BadInput, TypeError, FileNotFoundError) as error:
        print(f"tilecheck: {error}", file=sys.stderr)
        return 2
    except (CannotTell, KeyboardInterrupt) as error:
        print(str(error) or "tilecheck: cannot tell: interrupted", file=sys.stderr)
        return 3
    sys.stdout.buffer.write(report.render(arguments.format).encode())
    return exit_code(report)


if __name__ == "__main__":
    sys.exit(main())
