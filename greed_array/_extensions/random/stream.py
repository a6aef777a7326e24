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
from ..._core.ops import OPS
from ..._core.values import SHORT_RAMP_LIMIT, Value
from ..._host import random_bits, random_rejection
from ..._ops.devices import resolve_device

# Roughly the GPU instructions for one element, and how many parameters the WGSL function takes.
_DISTRIBUTIONS = {
    "uniform": (60, 0),
    "signed_unit": (60, 0),
    "exponential": (80, 0),
    "fine_exponential": (90, 0),
    "normal": (110, 0),
    "integer": (80, 2),
    "gamma": (400, 1),
    "vonmises": (600, 1),
    "poisson": (600, 1),
    "zipf": (800, 1),
    "binomial": (1000, 2),
    "hypergeometric": (1200, 3),
}
# These compute in a floating dtype, and give int64.
_COUNTS = frozenset({"poisson", "zipf", "binomial", "hypergeometric"})
_TWINS = random_bits.TWINS | random_rejection.TWINS
# An element's counter takes 32 bits of its index. The rest go into the number of the draw, from this bit on.
_LAP_BIT = 48


@cache
def _op(distribution: str, dtype: DType) -> FixedOp:
    name, (cost, parameters) = f"random_{distribution}", _DISTRIBUTIONS[distribution]
    output = dtypes.int64 if distribution in _COUNTS else dtype
    twin = partial(random_bits.sample, _TWINS[distribution], dtype, output)
    # Rejection takes NumPy longer than a round trip to the GPU. Only float64 may be slower still there, if emulated.
    small_on_host = distribution in random_bits.TWINS or dtype is dtypes.float64
    op = FixedOp(name, dtype.kind, cost, host=twin, small_on_host=small_on_host)
    return op.typed((dtypes.int32, dtypes.uint64, dtypes.uint64, *[dtype] * parameters), output, f"{dtype.name}_{name}")


@dataclass
class Stream:
    """Element `i` of draw `n` depends on the key, `n` and `i` alone.

    Released pickles name this class and its fields.
    """

    key: int
    # A name, so that it pickles. None follows the `device` setting.
    device_name: str | None
    draws: int = 0

    @property
    def device(self) -> Device:
        return resolve_device(self.device_name)

    def draw(self, distribution: str, shape: Shape, dtype: DType, *parameters: Any) -> Array:
        """The next array, computed in `dtype`. The parameters are numbers, or arrays that broadcast to `shape`."""
        device, op = self.device, _op(distribution, dtype)
        elementwise.check_size(device, shape, op.signature.output)
        if prod(shape) > SHORT_RAMP_LIMIT and not device._has_gpu:
            raise MemoryError(f"one draw on {device} gives at most {SHORT_RAMP_LIMIT:,} elements, not shape {shape}")
        indices = elementwise.ramp(device, shape, layout.contiguous_strides(shape))
        with lock:
            number: Value | int = self.draws
            self.draws += 1
        if prod(shape) > 1 << 32:
            laps = elementwise.apply(OPS["bitwise_right_shift"], indices, 32)
            number = elementwise.apply(OPS["add"], elementwise.apply(OPS["bitwise_left_shift"], laps, _LAP_BIT), number)
        operands: list[Value | int] = [each._value if isinstance(each, Array) else each for each in parameters]
        return wrap(elementwise.apply(op, indices, self.key, number, *operands))
