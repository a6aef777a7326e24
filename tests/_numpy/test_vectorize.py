import math

import numpy as np
import pytest

import greed_array as xp
from support import assert_close, assert_same, counting

SCALE = 2.5


def collatz(n):
    return n // 2 if n % 2 == 0 else 3 * n + 1


def shaped(x, y, floor=0.25):
    if x > y and not x > 2:
        return math.sqrt(x - y) * SCALE, x < 1
    return max(np.log1p(x), floor), True


@pytest.mark.parametrize(
    ("function", "data"),
    [
        (collatz, np.arange(-3, 40, dtype="int32")),
        (lambda n: (n > 0) + ((n > 2) & (n < 4)) - abs(n) / 4, np.arange(-3, 5, dtype="int8")),
        (lambda x: 1 / x if x else 0.0, np.array([0, 0.1, -3], "float32")),
        (lambda x: 0 if x < 0 else x, np.array([-1, 2.5])),
        (lambda x: 7, np.zeros((2, 3))),
    ],
)
def test_plain_functions_run_on_the_device(function, data):
    assert_same(xp.vectorize(function)(xp.asarray(data)), np.vectorize(function)(data))


def test_several_arguments_and_results():
    x, y = np.linspace(0, 3, 7)[:, None], np.array([0.2, 1.7])
    got = xp.vectorize(otypes="f?")(shaped)(xp.asarray(x), y=xp.asarray(y), floor=0.5)
    for ours, theirs in zip(got, np.vectorize(shaped, "f?")(x, y, 0.5), strict=True):
        assert ours.dtype == theirs.dtype
        assert_close(ours, theirs, 2e-7)


@pytest.mark.uses_host
def test_where_python_differs_from_the_device_python_decides():
    x = xp.asarray([3, 2**40, 0])
    assert xp.vectorize(lambda n: n * n * n % 1000)(x[:2]).tolist() == [27, 2**120 % 1000]
    with pytest.raises(OverflowError):
        xp.vectorize(lambda n: n + 1, otypes=["int8"])(x)
    with pytest.raises(ZeroDivisionError):
        xp.vectorize(lambda n: 6 // n)(x)
    with pytest.raises(ValueError, match=r"domain|nonnegative"):
        xp.vectorize(lambda n: math.sqrt(n - 1))(x)


@pytest.mark.uses_host
def test_other_functions_are_called_on_the_host_for_each_element():
    seen, x = [], xp.asarray([5, 12, 7])
    with counting() as change:
        assert xp.vectorize(lambda n: seen.append(n) or len(seen), otypes=[int])(x).tolist() == [1, 2, 3]
    assert (seen, change.host_ops) == ([5, 12, 7], 1)
    assert xp.vectorize(math.comb)(x, 2).tolist() == [10, 66, 21]
    assert xp.vectorize(np.sum, signature="(n)->()")(x).item() == 24
