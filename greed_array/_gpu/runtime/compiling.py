"""Compiles the kernels of one job side by side. A driver's compiler works on one core, and without the GIL."""

import gc
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from ..._core.errors import KernelCompileError
from .kernel import Kernel

# A compiler may take some hundreds of megabytes.
_MOST_THREADS = 8


@contextmanager
def _without_collections() -> Iterator[None]:
    """A finaliser that ran on a worker and used an array would wait for the lock, which is held until it returns."""
    was_enabled = gc.isenabled()
    try:
        gc.disable()
        yield
    finally:
        if was_enabled:
            gc.enable()


def compile_together(wanted: Iterable[tuple[Kernel, tuple[bool, ...]]]) -> None:
    """Readies each kernel for buffers of which these are writable. Needs `lock`.

    wgpu does not say which call a fault belongs to. So after any, all is left to the launches, which compile in turn.
    """
    missing = [(kernel, writable) for kernel, writable in wanted if kernel.lacks(writable)]
    threads, start = min(len(missing), os.cpu_count() or 1, _MOST_THREADS), time.perf_counter()
    if threads > 1:
        # Once the interpreter is shutting down, no thread can start, and this import fails.
        with suppress(KernelCompileError, RuntimeError):
            from concurrent.futures import ThreadPoolExecutor

            with _without_collections(), ThreadPoolExecutor(threads) as pool:
                pipelines = list(pool.map(Kernel.create, *zip(*missing)))
            for (kernel, writable), pipeline in zip(missing, pipelines):
                kernel.keep(writable, pipeline, start)
                start = time.perf_counter()
