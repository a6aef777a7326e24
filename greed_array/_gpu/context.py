"""What kernel planners work with: a device's memory, its kernels, and operands made ready for them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache
from math import prod
from typing import Any, Protocol, TypeVar, cast
from weakref import WeakSet

import numpy as np

from .._core import dtypes, layout, ops
from .._core.device import Device
from .._core.dtypes import DType, Number
from .._core.errors import KernelCompileError
from .._core.layout import Shape
from .._core.locking import lock
from .._core.values import HostArray, Node, Scalar, Storage, Value, View
from .codegen.builder import Builder
from .codegen.expression import Expression, Step, cost_of, is_long_when_emulated
from .codegen.fusion import Fused
from .codegen.traits import Traits, traits_of
from .runtime.adapters import Adapter
from .runtime.kernel import Kernel
from .runtime.runtime import MAX_BYTES, Runtime

Plan = TypeVar("Plan")

MAX_KERNELS = 1024
_MAX_PLANS = 2048


class Planning(Protocol):
    def __call__(self, planner: Callable[..., Plan], /, *key: Hashable) -> Plan: ...


class Context(ABC):
    """One open GPU. `WgslExecutor` adds the primitives."""

    def __init__(self, device: Device, adapter: Adapter) -> None:
        self.device = device
        self.runtime = Runtime(adapter, on_loss=device._forget_gpu)
        self.runtime.pool.before_release = self._drop_copies
        self._mirrored: WeakSet[Storage] = WeakSet()
        self.max_bytes = self.runtime.pool.max_bytes
        self._builder = lru_cache(maxsize=None)(Builder)
        self._kernel = lru_cache(maxsize=MAX_KERNELS)(self._build_kernel)
        self._plan = lru_cache(maxsize=_MAX_PLANS)(self._build_plan)
        # `plan(planner, *key)` is `planner(self, *key)`, remembered: what follows from shapes and strides alone.
        self.plan = cast(Planning, self._plan)
        self.traits = traits_of(adapter, fused_fma=False)
        with suppress(KernelCompileError):
            self.traits = traits_of(adapter, self._probe_fma())

    def reconfigure(self) -> None:
        self.runtime.clock.reconfigure()
        traits = traits_of(self.runtime.adapter, self.traits.fused_fma)
        if traits != self.traits:
            self.traits = traits
            self._plan.cache_clear()

    def emulates(self, dtype: DType) -> bool:
        native = self.traits.native_int64 if dtype.kind in "iu" else self.traits.native_float64
        return dtypes.real_of(dtype).itemsize == 8 and not native

    def is_heavy(self, steps: tuple[Step, ...], cost: int) -> bool:
        """Whether a kernel should hold few copies of an expression: it is past `cost`, or slow to compile."""
        return cost_of(steps) > cost or (not self.traits.native_float64 and is_long_when_emulated(steps))

    def _probe_fma(self) -> bool:
        """No feature says whether `fma` rounds once, so ask it for a product's rounding error."""
        answer = self.empty((1,), dtypes.float32)
        self.kernel("probe_fma").launch(1, [answer], 1 + 2**-12, -1 - 2**-11)
        return bool(self.download(answer)[0] == 2**-24)

    def kernel(self, template: str, **options: Hashable) -> Kernel:
        """The kernel of shaders/`template`.wgsl. Each set of `options` compiles anew, so none may be a size."""
        return self._kernel(self.traits, template, **options)

    def _build_kernel(self, traits: Traits, template: str, **options: Hashable) -> Kernel:
        fused = [option for option in options.values() if isinstance(option, Fused)]
        words = [str(option) for option in options.values() if isinstance(option, str | np.dtype)]
        named = dict.fromkeys(words)
        label = " ".join(filter(None, [template, *named, *(f"[{each.label}]" for each in fused if each.label)]))
        definitions = "\n".join(each.definitions for each in fused if each.definitions)
        return Kernel(self._builder(traits).build(template, options, label, definitions), self.runtime)

    def _build_plan(self, planner: Callable[..., Any], *key: Hashable) -> Any:
        return planner(self, *key)

    def expression(self, value: Value | Scalar, size: int, own_buffers: int) -> Expression:
        """`value` flattened for a kernel over `size` elements that binds `own_buffers` besides."""
        if size >= MAX_BYTES:
            raise MemoryError(f"a GPU kernel covers fewer than {MAX_BYTES:,} elements, not {size:,}; work in pieces")
        operand = self.resident(value) if type(value) is View and value.storage.host is not None else value
        return Expression(operand, size, self.traits.storage_buffers - own_buffers)

    def check_size(self, shape: Shape, dtype: DType) -> None:
        nbytes, limit = prod(shape) * dtype.itemsize, self.max_bytes
        if nbytes > limit:
            raise MemoryError(
                f"an array of shape {shape} and dtype {dtype} takes {nbytes:,} bytes, but {self.runtime.adapter} "
                f"binds at most {limit:,} bytes in one buffer; split it into chunks, as Dask does (docs/dask.md)"
            )

    def empty(self, shape: Shape, dtype: DType) -> View:
        nbytes, pool = prod(shape) * dtype.itemsize, self.runtime.pool
        if nbytes > pool.max_bytes:
            self.check_size(shape, dtype)
        storage = Storage()
        pool.allocate(storage, nbytes)
        return View(self.device, storage, dtype, shape, layout.contiguous_strides(shape))

    @abstractmethod
    def assign(self, target: View, value: Value | Scalar) -> None: ...

    def fill(self, target: View, number: Number) -> View:
        self.assign(target, Scalar(dtypes.coerce(number, target.dtype), target.dtype))
        return target

    def zeros(self, shape: Shape, dtype: DType) -> View:
        return self.fill(self.empty(shape, dtype), 0)

    def copy(self, value: Value) -> View:
        """A new C-contiguous view of `value`'s elements, which a kernel may overwrite."""
        result = self.empty(value.shape, value.dtype)
        self.assign(result, value)
        return result

    def resident(self, value: Value) -> View:
        if isinstance(value, Node):
            return value.stored or self._store(value)
        storage = value.storage
        if storage.host is None:
            return value
        with lock:
            if storage.host is None:
                return value
            mirror = storage.mirror
            if mirror is None or mirror.buffer.pool is not self.runtime.pool:
                mirror = Storage()
                self._send(mirror, storage.host)
                storage.mirror = mirror
                self._mirrored.add(storage)
        return View(self.device, mirror, value.dtype, value.shape, value.strides, value.offset)

    def contiguous(self, value: Value) -> View:
        """`value` in a GPU buffer in row-major order, at any offset. It may share `value`'s storage."""
        view = self.resident(value)
        return view if view.is_contiguous else self.copy(view)

    def _store(self, node: Node) -> View:
        with lock:
            if node.stored is None:
                node.inlined = False
                result = self.copy(node)
                result.storage.readers = node.readers
                node.stored, node.args = result, ()
            return node.stored

    def adopt(self, storage: Storage) -> None:
        with lock:
            if storage.host is not None:
                self._send(storage, storage.host)
                storage.host = None

    def _send(self, storage: Storage, data: HostArray) -> None:
        # A NumPy index is taken as a host storage whatever its size.
        self.check_size(data.shape, data.dtype)
        self.runtime.upload(storage, data)

    def upload(self, array: HostArray, dtype: DType) -> View:
        self.check_size(array.shape, dtype)
        if array.flags.f_contiguous and not array.flags.c_contiguous:
            # The GPU transposes far faster than the host.
            return self.copy(self.upload(array.T, dtype).permuted(range(array.ndim)[::-1]))
        with np.errstate(all="ignore"):
            data = np.asarray(array, dtype, order="C")
        storage = Storage()
        self.runtime.upload(storage, data)
        return View(self.device, storage, dtype, array.shape, layout.contiguous_strides(array.shape))

    def download(self, value: Value) -> HostArray:
        with lock:
            # A deferred copy, such as `x[0]`, is read from its source with no dispatch.
            if isinstance(value, Node) and value.signature is ops.conversion(value.dtype, value.dtype):
                sources = [arg for arg in value.args if isinstance(arg, View) and arg.is_contiguous]
                value = sources[0] if sources else value
        view = self.contiguous(value)
        result = np.empty(view.shape, view.dtype)
        self.runtime.download(view.storage.buffer, view.offset * view.dtype.itemsize, result)
        return result

    def synchronize(self) -> None:
        self.runtime.synchronize()

    def abandon(self) -> None:
        self.runtime.abandon()

    def shut_down(self) -> None:
        self.runtime.shut_down()

    def memory(self) -> tuple[int, int]:
        return self.runtime.pool.usage()

    def empty_cache(self) -> None:
        self.runtime.pool.release()

    def _drop_copies(self) -> None:
        """Lets go of the buffers that can be made again: mirrors, and plans' tables such as an FFT's twiddles."""
        self._plan.cache_clear()
        for storage in self._mirrored:
            storage.mirror = None
        self._mirrored.clear()
