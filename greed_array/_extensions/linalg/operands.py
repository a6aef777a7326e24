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
# A factorisation on the GPU waits for each column in turn, so the host keeps any one matrix that it holds.
_ELEMENT_WORK = 4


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


def executor_for(matrices: Value, *others: Value) -> Executor:
    """Where to factorise `matrices`."""
    size = max(value.size for value in (matrices, *others))
    return placement.executor_for_factorisation(
        _ELEMENT_WORK * size + _CALL_WORK * (prod(matrices.shape[:-2]) - 1), matrices, *others
    )


def adjoint(value: Value) -> Value:
    """The conjugate transposes: a view if they are real."""
    transposed = memory.stored(value).transposed()
    return apply(OPS["conj"], transposed) if value.dtype.kind == "c" else transposed
