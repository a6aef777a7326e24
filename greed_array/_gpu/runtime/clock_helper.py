"""A script that holds an idle CUDA context until its input ends or falls silent. It fails if it cannot hold one.

clock_helper.py CARD_NAME PLACE_AMONG_CARDS_OF_THAT_NAME IDLE_SECONDS
"""

import ctypes
import os
import sys
import threading
from typing import Any

# From cuda.h.
_COMPUTE_MODE, _SHARED = 20, 0
_STACK, _PRINTF, _HEAP = 0, 1, 2


def open_context(cuda: Any, name: str, place: int) -> bool:
    count, mode, text = ctypes.c_int(), ctypes.c_int(), ctypes.create_string_buffer(256)
    if cuda.cuInit(0) or cuda.cuDeviceGetCount(ctypes.byref(count)):
        return False
    names = [b"" if cuda.cuDeviceGetName(text, len(text), each) else text.value for each in range(count.value)]
    cards = [each for each, found in enumerate(names) if found == name.encode()]
    # A scheduler may hide from CUDA the cards that are not this job's.
    card = cards[place] if place < len(cards) else cards[0] if len(cards) == 1 else None
    # In an exclusive mode our context would lock every other program out.
    if card is None or cuda.cuDeviceGetAttribute(ctypes.byref(mode), _COMPUTE_MODE, card) or mode.value != _SHARED:
        return False
    if cuda.cuCtxCreate_v2(ctypes.byref(ctypes.c_void_p()), 0, card):
        return False
    # No kernel will run here, and these reserves are half of a context's memory.
    for limit in (_STACK, _PRINTF, _HEAP):
        cuda.cuCtxSetLimit(limit, ctypes.c_size_t(0))
    return True


def wait_for_silence(idle_seconds: float) -> None:
    heard = threading.Event()

    def listen() -> None:
        while os.read(0, 64):
            heard.set()
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while heard.wait(idle_seconds):
        heard.clear()


if __name__ == "__main__":
    os.environ.setdefault("CUDA_DEVICE_ORDER", "PCI_BUS_ID")
    driver = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    if not open_context(driver, sys.argv[1], int(sys.argv[2])):
        sys.exit(1)
    wait_for_silence(float(sys.argv[3]))
