"""Runs a library in a process of its own, so that nothing else warms the GPU for it and a crash loses one case."""

import _thread
import gc
import multiprocessing
import os
import threading
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from unittest import mock

from .cases import Case
from .libraries import Library
from .measure import Record

# Both are sent to the worker, so both must pickle.
Suite = Callable[[], Sequence[Case]]
Job = Callable[[Library, Case], Record]

OVER_THE_LIMIT = "over the time limit"
# A worker that is stuck outside Python is killed this long after its limit.
_GRACE_SECONDS = 20
_starting = threading.Lock()


def _attempt(job: Job, library: Library, case: Case, limit: float) -> Record:
    alarm = threading.Timer(limit, _thread.interrupt_main)
    try:
        alarm.start()
        try:
            with library.configured(case.settings):
                return {"failure": None} | job(library, case)
        finally:
            alarm.cancel()
    except KeyboardInterrupt:
        return {"failure": OVER_THE_LIMIT}
    except Exception as failure:
        return {"failure": f"{type(failure).__name__}: {' '.join(str(failure).split()):.200}"}


def _serve(connection: Connection, kind: type[Library], suite: Suite) -> None:
    warnings.simplefilter("ignore")
    library, cases = kind(), {case.title: case for case in suite()}
    with suppress(EOFError):
        connection.recv()
        connection.send(library.open())
        # Full collections over a library's millions of objects would land in whichever case is being timed.
        gc.freeze()
        while True:
            job, title, limit = connection.recv()
            connection.send(_attempt(job, library, cases[title], limit))


class Worker:
    """Imports its library at once, but opens the GPU only for its first job."""

    def __init__(self, kind: type[Library], suite: Suite, environment: Mapping[str, str]) -> None:
        self._arguments, self._environment = (kind, suite), environment
        self._start()

    def _start(self) -> None:
        spawning = multiprocessing.get_context("spawn")
        self._connection, theirs = spawning.Pipe()
        self._process = spawning.Process(target=_serve, args=(theirs, *self._arguments))
        self._device = None
        with _starting, mock.patch.dict(os.environ, self._environment), theirs:
            self._process.start()

    def run(self, job: Job, case: Case, limit: float) -> Record:
        try:
            if self._device is None:
                self._connection.send(None)
                self._device = self._connection.recv()
        except (EOFError, OSError):
            raise RuntimeError(f"{self._arguments[0].name} could not start; its error is above") from None
        try:
            self._connection.send((job, case.title, limit))
            if self._connection.poll(limit + _GRACE_SECONDS):
                return self._connection.recv() | {"device": self._device}
            failure = OVER_THE_LIMIT
        except (EOFError, OSError):
            failure = "the process died"
        self.close(patience=0)
        self._start()
        return {"failure": failure}

    def close(self, patience: float = 5) -> None:
        """Lets the process end by itself if it will, since drivers write their caches as it does."""
        self._connection.close()
        self._process.join(patience)
        self._process.kill()
        self._process.join()
