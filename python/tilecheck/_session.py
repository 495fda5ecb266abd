"""Answering the binary's requests in the calling thread.

The code under test is never imported again or pickled, so closures, patched globals and notebook cells are checked as
they are. The binary starts `_relay.py` as its adapter, as often as it likes, and each relay connects back to here.
"""

import contextlib
import ctypes
import json
import operator
import os
import queue
import secrets
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Client, Connection, Listener

from . import _binary, _relay
from ._algorithms import Unsupported
from ._binary import BadInput, Json
from ._source import raising_line


class _Abandoned(BaseException):
    """Raised inside the code under test, once the binary has stopped waiting for it."""


class Session:
    """One run of the binary against a function that answers requests."""

    def __init__(self, answer: Callable[[Json], Json]) -> None:
        self.stuck_at: set[str] = set()
        """The lines that were still running when the binary stopped waiting."""
        self._answer = answer
        self._key = secrets.token_hex()
        self._caller = ctypes.c_ulong(threading.get_ident())
        # None comes last, when the binary has ended.
        self._requests: queue.SimpleQueue[tuple[Connection, bytes] | None] = queue.SimpleQueue()
        self._ended = False
        # The lock guards the two below: the relays that have gone, and the one that is being answered.
        self._lock = threading.Lock()
        self._gone: weakref.WeakSet[Connection] = weakref.WeakSet()
        self._answering: Connection | None = None

    def run(self, arguments: Sequence[str]) -> subprocess.CompletedProcess[str]:
        with Listener(authkey=self._key.encode()) as listener, ThreadPoolExecutor() as pool:
            env = os.environ | {_relay.ADDRESS_VARIABLE: str(listener.address), _relay.KEY_VARIABLE: self._key}
            process = _binary.start([*arguments, "--", sys.executable, "-I", "-S", _relay.__file__], env)
            pool.submit(self._accept, listener)
            finished = pool.submit(_binary.finish, process)
            finished.add_done_callback(lambda _: self._requests.put(None))
            try:
                while request := self._requests.get():
                    self._serve(*request)
            finally:
                process.terminate()  # which does nothing unless an exception, such as Ctrl-C, has ended the loop
                self._ended = True
                Client(listener.address).close()  # which wakes _accept
        return finished.result()

    def _accept(self, listener: Listener) -> None:
        while not self._ended:
            with contextlib.suppress(EOFError, ConnectionError):  # the relay was killed as it connected
                threading.Thread(target=self._read, args=[listener.accept()], daemon=True).start()

    def _read(self, relay: Connection) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                self._requests.put((relay, relay.recv_bytes()))
        with self._lock:
            self._gone.add(relay)
            if self._answering is relay:
                self._raise_in_caller(ctypes.py_object(_Abandoned))

    def _raise_in_caller(self, exception: object) -> None:
        """Interrupt an endless loop, which nothing but this call of CPython's can do. None takes it back."""
        ctypes.pythonapi.PyThreadState_SetAsyncExc(self._caller, exception)

    def _serve(self, relay: Connection, line: bytes) -> None:
        try:
            with self._lock:
                if relay in self._gone:
                    return
                self._answering = relay
            try:
                reply = self._reply(json.loads(line))
            finally:
                with self._lock:
                    self._answering = None
                    self._raise_in_caller(None)
        except _Abandoned as abandoned:
            if line_of_code := raising_line(abandoned):
                self.stuck_at.add(line_of_code)
            return
        with contextlib.suppress(OSError):  # the relay has gone meanwhile
            relay.send_bytes(reply.encode() + b"\n")

    def _reply(self, request: Json) -> str:
        try:
            return _encode(request, self._answer(request))
        except Unsupported:
            return _encode(request, {"unsupported": True})
        except BadInput:
            raise
        except (Exception, SystemExit) as error:  # noqa: BLE001 - any crash of the code under test is a finding
            line = raising_line(error)
            where = f" at {line}" if line else ""
            return _encode(request, {"panic": f"{type(error).__name__}{where}: {error}"})


def _encode(request: Json, reply: Json) -> str:
    # The default turns NumPy's integers into Python's.
    return json.dumps({"id": request["id"], **reply}, separators=(",", ":"), default=operator.index)
