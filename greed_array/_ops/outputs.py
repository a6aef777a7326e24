"""NumPy's `out` and `casting` arguments."""

from typing import Any

import numpy as np

from .._core import memory
from .._core.dtypes import DType
from .._core.values import ArrayBase, Value
from .implicit_copies import implicit_copy


def check_cast(source: DType, target: Any, casting: Any, what: str = "an array") -> None:
    """Raises TypeError unless the rule `casting` allows the cast."""
    if not np.can_cast(source, target, casting):
        raise TypeError(f"cannot cast {what} from {source} to {np.dtype(target)} with casting rule {casting!r}")


def checked_output(out: Any) -> Any:
    """The array that `out` names. NumPy also takes it in a tuple."""
    if type(out) is tuple and len(out) == 1:
        (out,) = out
    if not isinstance(out, ArrayBase | np.ndarray):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    return out


def stored_in(out: Any, result: Value, casting: str = "same_kind") -> Any:
    """Fills `out`, one of our arrays or of NumPy's, and returns it."""
    out = checked_output(out)
    check_cast(result.dtype, out.dtype, casting, "the result")
    if out.shape != result.shape:
        raise ValueError(f"out has shape {out.shape}, but the result has shape {result.shape}")
    if isinstance(out, ArrayBase):
        memory.assign(memory.own_view(out), result)
    else:
        out[...] = implicit_copy(result, "a NumPy array as `out`")
    return out
