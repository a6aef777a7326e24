"""NumPy's `logspace`."""

from .._array.array import Array
from .._core import dtypes
from .._core.device import Device
from .._core.dtypes import DType
from .._standard.creation import linspace
from .._standard.data_types import astype
from .._standard.elementwise import pow


def logspace(
    start: float,
    stop: float,
    num: int = 50,
    endpoint: bool = True,
    base: float = 10.0,
    dtype: DType | None = None,
    *,
    device: Device | str | None = None,
) -> Array:
    """`base` to the power of each of `linspace(start, stop, num)`, computed in double precision and then rounded."""
    exponents = linspace(start, stop, num, dtype=dtypes.float64, device=device, endpoint=endpoint)
    return astype(pow(float(base), exponents), dtypes.default_for(float) if dtype is None else dtype, copy=False)
