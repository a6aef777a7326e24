import numpy as np
import pytest

import greed_array as xp
from support import assert_same, host, sample


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16"])
def test_runs_of_narrow_elements_at_every_alignment_keep_their_neighbours(rng, dtype):
    rows = np.array([7, 0, 3, -1, 3, 4, 5])
    for shape, window in [((9, 4), ...), ((9, 13), ...), ((9, 3, 3), ...), ((9, 14), np.s_[::-1, 2:9])]:
        data = sample(rng, shape, dtype)
        for source in (sample(rng, data[window][rows].shape, dtype), np.ones((), dtype)):
            x = xp.asarray(data)
            x[window][xp.asarray(rows)] = xp.asarray(source)
            data[window][rows] = source
            assert_same(x, data)


def test_a_bad_index_of_a_run_is_reported_and_writes_nothing():
    x = xp.zeros((2, 9), dtype=xp.uint8)
    x[xp.asarray([2, 1])] = 5
    with pytest.raises(IndexError):
        host(x)
    assert_same(x, np.array([[0] * 9, [5] * 9], "uint8"))


@pytest.mark.parametrize("count", [3072, 3073])
@pytest.mark.parametrize("size", [500, 100_000])
def test_the_last_of_equal_indices_wins_in_one_workgroup_and_in_many(rng, count, size):
    data, source = sample(rng, size, "int32"), sample(rng, count, "int32")
    index = rng.choice(rng.integers(0, size, 300), count)
    x = xp.asarray(data)
    x[xp.asarray(index)] = xp.asarray(source)
    data[index] = source
    assert_same(x, data)


def test_index_arrays_of_one_layout_at_other_offsets(rng):
    data, indices = sample(rng, (6, 40), "float32"), rng.integers(-40, 40, (6, 8))
    x, stored = xp.asarray(data), xp.asarray(indices)
    for row in range(6):
        assert_same(x[row, ::-1][stored[5 - row]], data[row, ::-1][indices[5 - row]])
