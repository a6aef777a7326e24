"""Compiles the kernels of one job side by side. A driver's compiler works on one core, and without the GIL."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress

from ..._core.errors import KernelCompileError
from .kernel import Kernel

# A compiler may take some hundreds of megabytes.
_MOST_THREADS = 8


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

            with ThreadPoolExecutor(threads) as pool:
                pipelines = list(pool.map(Kernel.create, *zip(*missing)))
            for (kernel, writable), pipeline in zip(missing, pipelines):
                kernel.keep(writable, pipeline, start)
                start = time.perf_counter()
