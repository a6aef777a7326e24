"""The checks and the placement that the functions of `linalg` share."""

from math import prod

from numpy.linalg import LinAlgError

from ..._core import dtypes, memory, placement
from ..._core.elementwise import apply, as_dtype
from ..._core.executor import Executor
from ..._core.ops import OPS
from ..._core.values import Value

# One LAPACK call from NumPy takes as long as this many elementwise additions.
_CALL_WORK = 2000
# The GPU waits for each column in turn, so an element of one matrix counts for little. Further ones add no waits.
_ELEMENT_WORK, _FURTHER_ELEMENT_WORK = 4, 12
# LAPACK does this many multiply-adds in the time of one elementwise addition. NumPy calls it in double precision.
_LAPACK_SPEEDUP = 8
# LAPACK's time for a matrix of m x n, over m n min(m, n), in the multiply-adds of its LU.
LU_EFFORT, QR_EFFORT, VALUES_EFFORT, VECTORS_EFFORT = 1 / 3, 1.5, 2, 6


def floating(value: Value) -> Value:
    return as_dtype(value, dtypes.floating(value.dtype))


def check_matrices(value: Value, operation: str, square: bool = False) -> Value:
    shape = value.shape
    if len(shape) < 2:
        raise LinAlgError(f"{operation} needs at least two dimensions, but the shape is {shape}")
    if square and shape[-1] != shape[-2]:
        raise LinAlgError(f"{operation} needs square matrices in the last two dimensions, but the shape is {shape}")
    return value


def matrices_of(value: Value, operation: str, square: bool = False) -> Value:
    """A stack of matrices in a floating dtype."""
    return floating(check_matrices(value, operation, square))


def executor_for(matrices: Value, *others: Value, effort: float = LU_EFFORT) -> Executor:
    """Where to factorise `matrices`, and to solve for the right sides in `others`."""
    size = max(value.size for value in (matrices, *others))
    count = prod(matrices.shape[:-2])
    first = size / max(count, 1)
    passes = _ELEMENT_WORK * first + (_CALL_WORK + _FURTHER_ELEMENT_WORK * first) * (count - 1)
    multiply_adds = matrices.size * (effort * min(matrices.shape[-2:]) + sum(sides.shape[-1] for sides in others))
    arithmetic = multiply_adds * (4 if matrices.dtype.kind == "c" else 1) / _LAPACK_SPEEDUP
    return placement.executor_for_factorisation(max(passes, arithmetic), matrices, *others)


def adjoint(value: Value) -> Value:
    """The conjugate transposes: a view if they are real."""
    transposed = memory.as_view(value).transposed()
    return apply(OPS["conj"], transposed) if value.dtype.kind == "c" else transposed
