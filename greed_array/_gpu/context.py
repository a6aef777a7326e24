"""What kernel planners work with: a device's memory, its kernels, and operands made ready for them."""

from abc import abstractmethod
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, Protocol, TypeVar, cast

from .._core import dtypes
from .._core.device import Device
from .._core.dtypes import DType, Number
from .._core.layout import Shape
from .._core.locking import lock
from .._core.values import Scalar, View
from .codegen.catalogue import Catalogue
from .codegen.expression import Step, cost_of, is_long_when_emulated
from .codegen.traits import traits_of
from .probes import Probes
from .residence import Residence
from .runtime.adapters import Adapter
from .runtime.kernel import Kernel
from .runtime.runtime import Runtime
from .schedule.commands import Launcher
from .schedule.scheduler import Scheduler

Plan = TypeVar("Plan")

_MAX_PLANS = 8192


class Planning(Protocol):
    def __call__(self, planner: Callable[..., Plan], /, *key: Hashable) -> Plan: ...


class Context(Residence):
    """One open GPU. `WgslExecutor` adds the primitives."""

    def __init__(self, device: Device, adapter: Adapter) -> None:
        super().__init__(device, Runtime(adapter, on_loss=device._forget_gpu))
        self.scheduler = Scheduler(cast(Launcher, self), self.runtime)
        self.expression = self.scheduler.expression
        self._catalogue = Catalogue(self.runtime)
        self._plan = lru_cache(maxsize=_MAX_PLANS)(self._build_plan)
        # `plan(planner, *key)` is `planner(self, *key)`, remembered: what follows from shapes and strides alone.
        self.plan = cast(Planning, self._plan)
        self._probes = Probes(self)
        # The probes' own kernels are built for these.
        self.traits = traits_of(adapter)
        self.traits = self._probes.traits()

    def reconfigure(self) -> None:
        self.runtime.clock.reconfigure()
        self.piece_bytes = self._configured_piece_bytes()
        traits = self._probes.traits()
        if traits != self.traits:
            self.traits = traits
            self._plan.cache_clear()

    def emulates(self, dtype: DType) -> bool:
        native = self.traits.native_int64 if dtype.kind in "iu" else self.traits.native_float64
        return dtypes.real_of(dtype).itemsize == 8 and not native

    def is_heavy(self, steps: tuple[Step, ...], cost: int) -> bool:
        """Whether a kernel should hold few copies of an expression: it is past `cost`, or slow to compile."""
        return cost_of(steps) > cost or (not self.traits.native_float64 and is_long_when_emulated(steps))

    def kernel(self, template: str, **options: Hashable) -> Kernel:
        """The kernel of shaders/`template`.wgsl. Each set of `options` compiles anew, so none may be a size."""
        return self._catalogue.kernel(self.traits, template, **options)

    def _build_plan(self, planner: Callable[..., Any], *key: Hashable) -> Any:
        return planner(self, *key)

    @abstractmethod
    def in_pieces(self, planner: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
        """Does the job of a planner that has refused it as past one buffer."""

    def fill(self, target: View, number: Number) -> View:
        with lock:
            self.scheduler.assign_or_fall_back(target, Scalar(dtypes.coerce(number, target.dtype), target.dtype))
        return target

    def zeros(self, shape: Shape, dtype: DType) -> View:
        return self.fill(self.empty(shape, dtype), 0)

    def synchronize(self) -> None:
        if self.scheduler.is_behind:
            self.scheduler.catch_up()
        self.runtime.synchronize()

    def abandon(self) -> None:
        self.runtime.abandon()

    def shut_down(self) -> None:
        self.runtime.shut_down()

    def empty_cache(self) -> None:
        self.scheduler.catch_up()
        # Plans hold tables, such as an FFT's twiddles.
        self._plan.cache_clear()
        super().empty_cache()
