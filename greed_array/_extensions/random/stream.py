"""A key and a count of draws, from which every random array is a deferred expression."""

from dataclasses import dataclass
from functools import cache, partial
from math import prod
from typing import Any

from ..._array.array import Array, wrap
from ..._core import dtypes, elementwise, layout
from ..._core.device import Device
from ..._core.dtypes import DType
from ..._core.fixed_ops import FixedOp
from ..._core.layout import Shape
from ..._core.locking import lock
from ..._core.values import Value
from ..._host import random_bits
from ..._ops.devices import resolve_device

_COSTS = {"uniform": 60, "exponential": 80, "normal": 110, "integer": 80}
# An element's index is an int32.
_MAX_ELEMENTS = 1 << 31


@cache
def _op(distribution: str, dtype: DType) -> FixedOp:
    name = f"random_{distribution}"
    op = FixedOp(name, dtype.kind, _COSTS[distribution], host=partial(random_bits.sample, distribution, dtype))
    bounds = (dtype, dtype) if distribution == "integer" else ()
    return op.typed((dtypes.int32, dtypes.uint64, dtypes.uint64, *bounds), dtype, f"{dtype.name}_{name}")


@dataclass
class Stream:
    """Element `i` of draw `n` depends on the key, `n` and `i` alone."""

    key: int
    # A name, so that it pickles. None follows the `device` setting.
    device_name: str | None
    draws: int = 0

    @property
    def device(self) -> Device:
        return resolve_device(self.device_name)

    def draw(self, distribution: str, shape: Shape, dtype: DType, *bounds: Any) -> Array:
        """The next array. Integers take their least and greatest values, as numbers or arrays that fit `shape`."""
        device = self.device
        elementwise.check_size(device, shape, dtype)
        if prod(shape) > _MAX_ELEMENTS:
            raise MemoryError(f"one draw gives at most {_MAX_ELEMENTS:,} elements, not an array of shape {shape}")
        indices = elementwise.ramp(device, shape, layout.contiguous_strides(shape))
        with lock:
            number = self.draws
            self.draws += 1
        operands: list[Value | int] = [each._value if isinstance(each, Array) else each for each in bounds]
        return wrap(elementwise.apply(_op(distribution, dtype), indices, self.key, number, *operands))
