"""The user's own code: places in it, as findings name them, and whether a call has run it."""

import functools
import inspect
import os
import sys
import traceback
from types import FrameType

from ._binary import BadInput

_PACKAGE = os.path.dirname(__file__) + os.sep


@functools.cache
def _place(path: str, line: int | None) -> str:
    return f"{os.path.basename(path)}:{line}"


def calling_line() -> str:
    """Return the innermost line outside this package that is running, such as ring.py:12."""
    frame: FrameType = sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE):
        frame = frame.f_back
    return _place(frame.f_code.co_filename, frame.f_lineno)


def raising_line(error: BaseException) -> str | None:
    """Return the innermost line outside this package and the standard library that an exception passed through."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        is_standard = frame.f_globals.get("__name__", "").partition(".")[0] in sys.stdlib_module_names
        if not is_standard and not frame.f_code.co_filename.startswith(_PACKAGE):
            return _place(frame.f_code.co_filename, line)
    return None


def refuse_unrun(returned: object) -> None:
    """Refuse what a function returns if it is async or yields: its body has not run, so nothing would be checked."""
    if inspect.iscoroutine(returned):
        returned.close()  # or Python warns that it was never awaited
    if inspect.iscoroutine(returned) or inspect.isgenerator(returned) or inspect.isasyncgen(returned):
        raise BadInput(f"{returned.__name__} must be a plain function: it cannot be async, or yield")
