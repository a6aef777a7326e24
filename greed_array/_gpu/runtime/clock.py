"""Keeps an NVIDIA card at full clock while there is work for it.

NVIDIA's driver drops a card to its idle clock unless it is under solid load or a CUDA context is open. A helper process
holds that context: starting CUDA in this one would fix CUDA_VISIBLE_DEVICES for CuPy and PyTorch, and bar CUDA from
forked children.
"""

import math
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from ..._core.settings import settings
from .adapters import Adapter, find_adapters

_NVIDIA = 0x10DE
_HELPER = Path(__file__).with_name("clock_helper.py")
# The helper leaves when it has had no word for this long, and gets one at most this often.
IDLE_SECONDS, _RENEW_SECONDS = 60.0, 5.0


class ClockHold:
    """The helper process of one adapter. Call `renew` with any work that comes after `due`."""

    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._helper: subprocess.Popen[bytes] | None = None
        # In a frozen program `sys.executable` is the program itself.
        self._can_hold = adapter.vendor == _NVIDIA and bool(sys.executable) and not getattr(sys, "frozen", False)
        self.due = math.inf
        self.reconfigure()
        if self.due == 0:
            self.renew()

    def reconfigure(self) -> None:
        """Takes up the `hold_clock` setting."""
        if not (self._can_hold and settings.hold_clock):
            self.release()
        elif self.due == math.inf:
            self.due = 0

    def renew(self) -> None:
        if self._helper is not None and (status := self._helper.poll()) is not None:
            self.release()
            self._can_hold = status == 0
        if self._can_hold:
            self.due = time.monotonic() + _RENEW_SECONDS
            with suppress(OSError):
                self._helper = self._helper or self._start()
                assert self._helper.stdin is not None
                self._helper.stdin.write(b".")

    def release(self) -> None:
        helper, self._helper, self.due = self._helper, None, math.inf
        if helper is not None:
            # Leaving the block closes the pipe and reaps the process.
            with helper:
                helper.kill()

    def __del__(self) -> None:
        """The device of this hold has been lost."""
        self.release()

    def _start(self) -> subprocess.Popen[bytes]:
        adapter = self._adapter
        twins = [
            each.handle for each in find_adapters() if (each.name, each.backend) == (adapter.name, adapter.backend)
        ]
        arguments = [adapter.name, str(twins.index(adapter.handle)), str(IDLE_SECONDS)]
        return subprocess.Popen(
            [sys.executable, "-I", "-S", str(_HELPER), *arguments],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            # Ctrl-C is for the user's program, and Windows should open no console.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
