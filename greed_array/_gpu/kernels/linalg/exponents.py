"""Exact scaling by powers of two. Exponents are whole numbers in the matrices' real dtype."""

import numpy as np

from ...._core.elementwise import apply
from ...._core.ops import FLOATING, OPS, Op
from ...._core.values import Value, View
from ...context import Context
from ..reduce import reduce

_EXPONENT = Op("binary_exponent", FLOATING, 6, result="real", small_on_host=False)
_SCALE = Op("binary_scale", FLOATING, 20, small_on_host=False)


def exponents_of(value: Value) -> Value:
    """The exponent of each entry's larger part. That of zero is below all others."""
    return apply(_EXPONENT, value)


def scaled(value: Value, exponents: Value) -> Value:
    """`value * 2 ** exponents`."""
    return apply(_SCALE, value, exponents)


def column_exponents(gpu: Context, stack: View, of_rows: View | None = None) -> View:
    """The greatest exponent in each column, once the exponents `of_rows` are taken out."""
    exponents = exponents_of(stack)
    return reduce(gpu, "max", exponents if of_rows is None else apply(OPS["subtract"], exponents, of_rows), (1,))


def middle_exponents(gpu: Context, stack: View, of_rows: View) -> View:
    """For each column, the exponent to take out, after those `of_rows`, that keeps both its ends in range."""
    exponents = apply(OPS["subtract"], exponents_of(stack), of_rows)
    greatest = reduce(gpu, "max", exponents, (1,))
    least = reduce(gpu, "min", apply(OPS["where"], apply(OPS["not_equal"], stack, 0), exponents, greatest), (1,))
    middle = apply(OPS["floor"], apply(OPS["multiply"], apply(OPS["add"], greatest, least), 0.5))
    # A column is not scaled up so far that its solution has no room to grow.
    room = apply(OPS["minimum"], apply(OPS["subtract"], greatest, np.finfo(stack.dtype).maxexp * 3 // 4), 0)
    return gpu.copy(apply(OPS["maximum"], middle, room))


def balanced(stack: View, of_rows: View, of_columns: View) -> Value:
    """With these exponents taken out of the rows and the columns."""
    return scaled(stack, apply(OPS["negative"], apply(OPS["add"], of_rows, of_columns)))
