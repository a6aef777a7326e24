"""Reads of single elements, whose neighbours come along."""

import numpy as np
import pytest

import greed_array as xp
from support import counting


@pytest.mark.parametrize("dtype", ["bool", "int16", "float32", "complex128"])
def test_a_loop_over_elements_waits_once_for_many(dtype):
    data = (np.arange(3001) % 7).astype(dtype)
    x = xp.asarray(data)
    xp.synchronize()
    with counting() as change:
        assert [complex(x[::-1][index]) for index in range(3001)] == data[::-1].tolist()
        assert [complex(x[index]) for index in range(3001)] == data.tolist()
    assert change.submits < 60


WRITES = [
    lambda xp, x: x.__setitem__(3, 9),
    lambda xp, x: x[1:].__iadd__(1),
    lambda xp, x: x.__setitem__(slice(1, None), x[:-1] * 2),
    lambda xp, x: x.__setitem__(x > 2, -1),
    lambda xp, x: x.__setitem__(xp.asarray([3, 0]), 7),
    lambda xp, x: xp.add.at(x, xp.asarray([3, 3]), 1),
    lambda xp, x: xp.negative(x, out=x),
    lambda xp, x: xp.put_along_axis(x, xp.asarray([3]), 8, 0),
    lambda xp, x: xp.cumsum(x, out=x),
    lambda xp, x: x[::-1].sort(),
    lambda xp, x: x.view("uint8").fill(1),
]


@pytest.mark.parametrize("write", WRITES)
def test_every_kind_of_write_is_seen(write):
    data = np.arange(6, dtype="int32")
    x = xp.asarray(data)
    earlier = x[3]
    assert int(x[3]) == 3
    write(xp, x)
    write(np, data)
    xp.synchronize()
    assert (int(x[3]), int(earlier)) == (data[3], 3)
