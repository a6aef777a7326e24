"""NumPy's array creation routines: matrices of a set form, and ranges that are not evenly spaced."""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from .._array.arguments import as_array, as_arrays
from .._array.array import Array, wrap
from .._core import dtypes, elementwise, layout, memory
from .._core.dtypes import DType
from .._ops.conversion import view_of
from .._standard import utility
from .._standard.creation import asarray, eye, zeros
from .._standard.elementwise import isfinite, log10, sign
from .._standard.manipulation import broadcast_arrays, moveaxis, reshape
from .._standard.searching import where
from .._standard.statistical import cumulative_prod
from .operands import (
    ArrayLike,
    DeviceLike,
    DTypeLike,
    cast,
    copied,
    device_for,
    dtype_or,
    flat,
    floating_result,
    positions,
)

__all__ = [
    "asarray_chkfinite",
    "diag",
    "diagflat",
    "fromfunction",
    "geomspace",
    "identity",
    "indices",
    "logspace",
    "require",
    "tri",
    "vander",
]

_REQUIREMENTS = {
    name: names[0]
    for names in (
        ("C", "C_CONTIGUOUS", "CONTIGUOUS"),
        ("F", "F_CONTIGUOUS", "FORTRAN"),
        ("A", "ALIGNED"),
        ("W", "WRITEABLE"),
        ("O", "OWNDATA"),
        ("E", "ENSUREARRAY"),
    )
    for name in names
}


def identity(n: int, dtype: DTypeLike = None, *, device: DeviceLike = None, like: Any = None) -> Array:
    """The square matrix with ones on its diagonal."""
    return eye(n, dtype=dtype, device=device_for(device, like))


def tri(
    N: int, M: int | None = None, k: int = 0, dtype: DTypeLike = None, *, device: DeviceLike = None, like: Any = None
) -> Array:
    """Ones on and below diagonal `k`, and zeros above it."""
    rows, columns = (max(operator.index(extent), 0) for extent in (N, N if M is None else M))
    offsets = wrap(elementwise.ramp(device_for(device, like), (rows, columns), (-1, 1)))
    return cast(offsets <= operator.index(k), dtype_or(dtype, dtypes.default_for(float)))


def diag(v: ArrayLike, k: int = 0) -> Array:
    """The square matrix with a vector on diagonal `k`, or a view of that diagonal of a matrix."""
    x, k = as_array(v), operator.index(k)
    if x.ndim == 2:
        return wrap(view_of(x).diagonal(k))
    if x.ndim != 1:
        raise ValueError(f"diag takes one or two dimensions, but the shape is {x.shape}")
    matrix = zeros((x.size + abs(k),) * 2, dtype=x.dtype, device=x.device)
    diag(matrix, k)[...] = x
    return matrix


def diagflat(v: ArrayLike, k: int = 0) -> Array:
    """The square matrix with the flattened `v` on diagonal `k`."""
    return diag(flat(as_array(v)), k)


def vander(x: ArrayLike, N: int | None = None, increasing: bool = False) -> Array:
    """The Vandermonde matrix, whose `N` columns are powers of `x`. Unlike in NumPy, float32 stays float32."""
    points = as_array(x)
    if points.ndim != 1:
        raise ValueError(f"x must be a one-dimensional array or sequence, but its shape is {points.shape}")
    (count,) = layout.as_shape(points.size if N is None else N)
    factors = cast(points, dtypes.promote(points.dtype, dtypes.int64))[:, None]
    powers = cumulative_prod(where(positions(points.device, count) > 0, factors, 1), axis=1)
    return powers if increasing else copied(powers[:, ::-1])


def indices(
    dimensions: Iterable[int], dtype: DTypeLike = int, sparse: bool = False, *, device: DeviceLike = None
) -> Any:
    """For each axis of a grid, every position's index along it: stacked, or if `sparse` as a tuple that broadcasts."""
    shape, dtype, target = layout.as_shape(dimensions), dtypes.canonical(dtype), device_for(device)
    lines = tuple(
        reshape(cast(positions(target, extent), dtype), (1,) * axis + (extent,) + (1,) * (len(shape) - 1 - axis))
        for axis, extent in enumerate(shape)
    )
    if sparse:
        return lines
    grid = wrap(memory.empty(target, (len(shape), *shape), dtype))
    for axis, line in enumerate(lines):
        grid[axis] = line
    return grid


def fromfunction(
    function: Callable[..., Any],
    shape: Iterable[int],
    *,
    dtype: DTypeLike = None,
    device: DeviceLike = None,
    like: Any = None,
    **kwargs: Any,
) -> Any:
    """What `function` gives for arrays of each position's indices, which have the default float or `dtype`."""
    extents, target = layout.as_shape(shape), device_for(device, like)
    dtype = dtype_or(dtype, dtypes.default_for(float))
    steps = [tuple(int(each == axis) for each in range(len(extents))) for axis in range(len(extents))]
    return function(*(cast(wrap(elementwise.ramp(target, extents, each)), dtype) for each in steps), **kwargs)


def _ends(ends: tuple[ArrayLike, ...], device: DeviceLike) -> tuple[tuple[Array, ...], DType]:
    """The arguments of a range in double precision and in one shape, and the dtype that the range has by default."""
    given = as_arrays(*(ends if device is None else [asarray(each, device=device) for each in ends]))
    dtype = floating_result(*given)
    wide = dtypes.promote(dtype, dtypes.float64)
    return broadcast_arrays(*(asarray(each, dtype=wide, device=given[0].device) for each in ends)), dtype


def _evenly(start: Array, stop: Array, num: int, endpoint: bool) -> tuple[Array, Array]:
    """Evenly spaced numbers along a new first axis, and their positions on it."""
    count = operator.index(num)
    if count < 0:
        raise ValueError(f"the number of samples must be non-negative, not {count}")
    steps = reshape(positions(start.device, count), (count,) + (1,) * start.ndim)
    numbers = steps * ((stop - start) / max(count - bool(endpoint), 1)) + start
    return where(steps == count - 1, stop, numbers) if endpoint and count > 1 else numbers, steps


def logspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    base: ArrayLike = 10.0,
    dtype: DTypeLike = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> Array:
    """`base` to the power of each of `linspace(start, stop, num)`, computed in double precision and then rounded."""
    (first, last, bases), default = _ends((start, stop, base), device)
    powers = bases ** _evenly(first, last, num, endpoint)[0]
    return cast(moveaxis(powers, 0, axis) if axis else powers, dtype_or(dtype, default))


def geomspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    dtype: DTypeLike = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> Array:
    """A geometric progression with exact ends, computed in double precision. Waits, to check that no end is zero."""
    (first, last), default = _ends((start, stop), device)
    dtype = dtype_or(dtype, default)
    if utility.any((first == 0) | (last == 0)):
        raise ValueError("Geometric sequence cannot include zero")
    if dtype.kind == "c":
        first, last = cast(first, dtypes.complex128), cast(last, dtypes.complex128)
    # Turned onto the positive real axis, the progression takes the short way round, and a real one stays real.
    turn = sign(first)
    exponents, steps = _evenly(log10(first / turn), log10(last / turn), num, endpoint)
    terms = 10.0**exponents * turn
    terms = where(steps == 0, first, where(steps == num - 1, last, terms) if endpoint else terms)
    return cast(moveaxis(terms, 0, axis) if axis else terms, dtype)


def require(a: ArrayLike, dtype: DTypeLike = None, requirements: Any = None, *, like: Any = None) -> Array:
    """`a`, or a copy if it lacks `dtype` or is not all of: C- or F-contiguous, writeable, the owner of its data."""
    wanted = {_REQUIREMENTS[each.upper()] for each in requirements or ()}
    if wanted >= {"C", "F"}:
        raise ValueError('Cannot specify both "C" and "F" order')
    x = asarray(a, dtype=dtype, device=like.device if isinstance(like, Array) else None)
    if all(x.flags[each] for each in wanted - {"E"}):
        return x
    return x.copy("F" if "F" in wanted else "C" if "C" in wanted else "A")


def asarray_chkfinite(a: ArrayLike, dtype: DTypeLike = None, order: str | None = None) -> Array:
    """`asarray`, but NaN or an infinity raises ValueError. Waits for the device."""
    x = asarray(a, dtype=dtype, order=order)
    if x.dtype.kind in "fc" and not utility.all(isfinite(x)):
        raise ValueError("array must not contain infs or NaNs")
    return x
