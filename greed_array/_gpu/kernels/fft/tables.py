"""Roots of unity, and the cache that keeps tables of them on the GPU."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from math import factorial, gcd, pi, prod

import numpy as np

from ...._core.dtypes import DType
from ...._core.settings import settings
from ...._core.values import HostArray, View
from ...codegen.fusion import divisor
from ...context import Context
from ...runtime.kernel import Kernel
from .factors import butterflies

MAX_TABLES = 256
MAX_TABLE_BYTES = 1 << 28


def roots_of_unity(order: int) -> HostArray:
    """exp(-2 pi i k / order) for each k below `order`, exact on the axes."""
    index = np.arange(order)
    quarters = (4 * index + order // 2) // order
    near = np.exp(0.5j * pi * ((quarters * order - 4 * index) / order))
    return near * np.array([1, -1j, -1, 1j])[quarters % 4]  # type: ignore[no-any-return]


def circle(order: int) -> tuple[float, ...]:
    """The parameters with which a shader's `unit_root` gives the roots of this order."""
    return (*divisor(order), pi / 2 / order)


def fft_kernel(gpu: Context, name: str, dtype: DType, **options: Hashable) -> Kernel:
    """A kernel of shaders/fft, whose constants come from these functions."""
    functions = {each.__name__: each for each in (butterflies, factorial, gcd, roots_of_unity)}
    return gpu.kernel(f"fft/{name}", T=dtype, **functions, **options)


def twiddles(radix: int, span: int) -> HostArray:
    """What a stage multiplies its inputs by, from the second on: `span` roots for each."""
    return roots_of_unity(radix * span)[np.outer(np.arange(1, radix), np.arange(span)).ravel()]


def general_roots(gpu: Context, dtype: DType, radices: tuple[int, ...]) -> View:
    """The `roots` of shaders/fft/any_length.wgsl."""
    parts = [twiddles(radix, prod(radices[:at])) for at, radix in enumerate(radices)]
    return gpu.upload(np.concatenate([*parts, roots_of_unity(2 * prod(radices))]), dtype)


class _Cache:
    """One device's tables, the least recently used first."""

    def __init__(self, gpu: Context) -> None:
        self.tables: OrderedDict[Hashable, View] = OrderedDict()
        self.nbytes = 0

    def keep(self, key: Hashable, view: View) -> None:
        budget = min(MAX_TABLE_BYTES, (settings.memory_limit or 8 * MAX_TABLE_BYTES) // 8)
        if view.storage.buffer.nbytes <= budget:
            self.tables[key] = view
            self.nbytes += view.storage.buffer.nbytes
        while self.nbytes > budget or len(self.tables) > MAX_TABLES:
            self.nbytes -= self.tables.popitem(last=False)[1].storage.buffer.nbytes


def table(gpu: Context, make: Callable[..., View], *arguments: Hashable) -> View:
    """`make(gpu, *arguments)`, remembered while there is room. Needs `lock`."""
    cache, key = gpu.plan(_Cache), (make, *arguments)
    view = cache.tables.get(key)
    if view is None:
        view = make(gpu, *arguments)
        cache.keep(key, view)
    else:
        cache.tables.move_to_end(key)
    return view
