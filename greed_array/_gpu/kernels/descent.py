"""The passes over vectors in a step of conjugate gradients. An inner product is a vector of its shares."""

from ..._core.values import Value, View
from ..context import Context

_THREADS = 256
# Every workgroup adds up all their shares.
_MOST_GROUPS = 1024
_LEAST_EACH = 4


def _groups(size: int) -> int:
    return min(size // (_THREADS * _LEAST_EACH) + 1, _MOST_GROUPS)


def _launch(gpu: Context, part: str, size: int, limit: float, operands: list[Value], results: list[View]) -> None:
    views = [gpu.contiguous(each) for each in operands]
    places = [number for view in views for number in (view.offset, view.shape[0])]
    kernel = gpu.kernel("sparse/descent", T=views[0].dtype, part=part, threads=_THREADS)
    kernel.launch(_groups(size), views + results, size, limit, *places)


def inner_shares(gpu: Context, first: Value, second: Value) -> View:
    """Those of `conj(first) @ second`."""
    size = first.shape[0]
    shares = gpu.empty((_groups(size),), first.dtype)
    _launch(gpu, "inner", size, 0, [first, second], [shares])
    return shares


def turn(gpu: Context, direction: Value, guided: Value, ratio: list[Value], limit: float) -> View:
    """`guided + ratio * direction`.

    `ratio` is three inner products: the residual's square, a numerator and a denominator. It is 0 once the first is
    down to `limit`.
    """
    out = gpu.empty(direction.shape, direction.dtype)
    _launch(gpu, "turn", direction.shape[0], limit, [direction, guided, *ratio], [out])
    return out


def advance(
    gpu: Context, state: Value, direction: Value, image: Value, ratio: list[Value], limit: float
) -> tuple[View, View]:
    """The two rows of `state`, plus `ratio * direction` and less `ratio * image`, and the square of the second."""
    size = direction.shape[0]
    out, shares = gpu.empty(state.shape, state.dtype), gpu.empty((_groups(size),), state.dtype)
    _launch(gpu, "advance", size, limit, [state, direction, image, *ratio], [out, shares])
    return out, shares
