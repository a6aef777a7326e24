"""A NumPy double takes a short way into an operation, and must promote as a 0-d array does."""

import operator

import numpy as np
import pytest

import greed_array as xp
from support import assert_same


@pytest.mark.parametrize("dtype", ["bool", "int16", "int64", "float32", "float64", "complex64"])
@pytest.mark.parametrize("float64", ["on", "off"])
def test_on_either_side(each_executor, dtype, float64):
    x, number = xp.asarray(np.array([1, 3, 5], dtype)), np.float64(0.1)
    with xp.config(float64=float64):
        for op in (operator.mul, operator.lt):
            assert_same(op(x, number), np.asarray(op(x, xp.asarray(number))))
            assert_same(op(number, x), np.asarray(op(xp.asarray(number), x)))
