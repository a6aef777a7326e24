"""NumPy's mathematical functions that are not ufuncs."""

import math

import numpy as np

from .._array.arguments import as_array
from .._array.array import Array, wrap
from .._array.outputs import delivered
from .._core import dtypes, layout
from .._core.elementwise import apply
from .._core.ops import OPS, REAL_FLOATING, Op
from .._standard import utility
from .._standard.elementwise import atan2, isnan, sin, trunc
from .._standard.searching import where
from .._standard.statistical import cumulative_sum
from .operands import ArrayLike, beside, cast, copied, unrounded

__all__ = ["angle", "fix", "i0", "nan_to_num", "real_if_close", "sinc", "unwrap"]

# The WGSL is that of `special.i0`, which on the host needs SciPy.
_I0 = Op("i0", REAL_FLOATING, 80, host=lambda x: np.i0(np.asarray(x, np.float64)).astype(x.dtype))


def from_parts(real: Array, imaginary: Array) -> Array:
    """The complex numbers with these parts. Unlike `real + 1j * imaginary`, it keeps infinities apart."""
    return wrap(apply(OPS["complex"], real._value, imaginary._value))


def angle(z: ArrayLike, deg: bool = False) -> Array:
    """The angle of each complex number from the positive real axis, in radians or else in degrees."""
    x = as_array(z)
    radians = atan2(x.imag, x.real) if x.dtype.kind == "c" else atan2(0, x)
    return radians * (180 / math.pi) if deg else radians


def fix(x: ArrayLike, out: Array | None = None) -> Array:
    """Rounds toward zero."""
    return delivered(trunc(x), out)


def sinc(x: ArrayLike) -> Array:
    """`sin(pi * x) / (pi * x)`, which is 1 at 0."""
    given = as_array(x)
    turned = unrounded(given) * math.pi
    return cast(where(turned == 0, 1, sin(turned) / turned), dtypes.floating(given.dtype))


def i0(x: ArrayLike) -> Array:
    """The modified Bessel function of the first kind and order 0."""
    real = as_array(x)
    if real.dtype.kind == "c":
        raise TypeError("i0 not supported for complex values")
    return wrap(apply(_I0, real._value))


def real_if_close(a: ArrayLike, tol: float = 100) -> Array:
    """The real parts if every imaginary part is below `tol`, in machine epsilons if above 1. Waits for the device."""
    x = as_array(a)
    if x.dtype.kind != "c":
        return x
    bound = tol * float(np.finfo(x.dtype).eps) if tol > 1 else tol
    return x.real if utility.all(abs(x.imag) < bound) else x


def unwrap(p: ArrayLike, discont: float | None = None, axis: int = -1, *, period: float = 2 * math.pi) -> Array:
    """Adds whole periods along `axis`, so that no step is larger than half a period, or than `discont` if greater."""
    x = as_array(p)
    axis = layout.as_axis(axis, x.ndim)
    period = period.item() if hasattr(period, "item") else period
    dtype = dtypes.common([x.dtype, type(period)])
    is_whole = dtype.kind in "iu"
    x = x if is_whole else unrounded(x)
    steps = utility.diff(x, axis=axis)
    half = period // 2 if is_whole else period / 2
    wrapped = (steps + half) % period - half
    if not (is_whole and period % 2):
        # A step of exactly half a period keeps its sign.
        wrapped = where((wrapped == -half) & (steps > 0), half, wrapped)
    jumps = where(abs(steps) < (period / 2 if discont is None else discont), 0, wrapped - steps)
    if not x.shape[axis]:
        return copied(cast(x, dtype))
    return cast(x + cumulative_sum(jumps, axis=axis, include_initial=True), dtype)


def nan_to_num(
    x: ArrayLike,
    copy: bool = True,
    nan: ArrayLike = 0.0,
    posinf: ArrayLike | None = None,
    neginf: ArrayLike | None = None,
) -> Array:
    """Replaces NaN and infinities, by default with 0 and the largest finite numbers. In place unless `copy`."""
    given = as_array(x)
    if given.dtype.kind not in "fc":
        return copied(given) if copy else given
    dtype = dtypes.real_of(given.dtype)
    largest = float(np.finfo(dtype).max)
    for_nan, above, below = (
        each if type(each) in (int, float) else beside(given, each, dtype)
        for each in (nan, largest if posinf is None else posinf, -largest if neginf is None else neginf)
    )

    def replaced(part: Array) -> Array:
        return where(isnan(part), for_nan, where(part == math.inf, above, where(part == -math.inf, below, part)))

    result = from_parts(replaced(given.real), replaced(given.imag)) if given.dtype.kind == "c" else replaced(given)
    return result if copy else delivered(result, given)
