"""The operations that combine any number of terms, in any grouping and order."""

from math import inf, nan

import numpy as np

from .dtypes import DType, Number, coerce

_LOGICAL = {"logical_and": "bitwise_and", "logical_or": "bitwise_or", "logical_xor": "bitwise_xor"}
_LEAST, _GREATEST = ("minimum", "fmin"), ("maximum", "fmax")
COMBINERS = frozenset({"add", "multiply", *_LEAST, *_GREATEST, *_LOGICAL, *_LOGICAL.values()})


def canonical_combiner(op: str, dtype: DType) -> str:
    """One name for the operations that are the same on `dtype`, so that they share their kernels."""
    op = _LOGICAL.get(op, op)
    if dtype.kind == "b" and op != "bitwise_xor":
        return "bitwise_or" if op in ("add", "bitwise_or", *_GREATEST) else "bitwise_and"
    return op if dtype.kind in "fc" else {"fmin": "minimum", "fmax": "maximum"}.get(op, op)


def identity(op: str, dtype: DType) -> Number:
    """The result of combining no terms."""
    op = canonical_combiner(op, dtype)
    if op == "bitwise_and":
        return coerce(~np.zeros((), dtype), dtype)
    if op not in (*_LEAST, *_GREATEST):
        return coerce(op == "multiply", dtype)
    if dtype.kind in "iu":
        return np.iinfo(dtype).max if op == "minimum" else np.iinfo(dtype).min
    end = {"minimum": inf, "maximum": -inf}.get(op, nan)
    return complex(end, end) if dtype.kind == "c" else end
