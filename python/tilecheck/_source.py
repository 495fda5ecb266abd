"""Places in the user's own code, as findings name them."""

import functools
import os
import sys
import traceback
from types import FrameType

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
    """Return the innermost line outside this package that an exception passed through."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if not frame.f_code.co_filename.startswith(_PACKAGE):
            return _place(frame.f_code.co_filename, line)
    return None
