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


def dispatches_of(action):
    before = xp.counters().dispatches
    action()
    return xp.counters().dispatches - before


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize(("rows", "length"), [(2, 5000), (257, 7), (512, 8), (513, 8), (4000, 2), (4000, 3)])
def test_the_last_of_equal_rows_wins(rng, dtype, rows, length):
    data, source = sample(rng, (rows // 2, length), dtype), sample(rng, (length, rows), dtype)
    index = rng.integers(-len(data), len(data), rows)
    for view in (np.ascontiguousarray(source.T), source.T):
        x, stored, places = xp.asarray(data), xp.asarray(view), xp.asarray(index)
        x[places] = stored if view.flags.c_contiguous else xp.asarray(source).T
        expected = data.copy()
        expected[index] = view
        assert_same(x, expected)


def test_a_few_rows_or_a_constant_take_one_dispatch(rng):
    x, rows, source = map(xp.asarray, (np.zeros((600, 9), "f4"), rng.integers(0, 600, 5000), np.ones((500, 9), "f4")))
    assert dispatches_of(lambda: x.__setitem__(rows[:500], source)) == 1
    assert dispatches_of(lambda: x.__setitem__(rows, 2)) == 1


@pytest.mark.parametrize("dtype", ["int8", "int16", "complex64"])
@pytest.mark.parametrize("window", [np.s_[3:], np.s_[-2::-3]])
def test_a_target_pulls_from_its_latest_indices(rng, dtype, window):
    data, source = sample(rng, 5003, dtype), sample(rng, 4001, dtype)
    length = len(data[window])
    for index in (rng.integers(-length, length, 4001), np.sort(rng.integers(0, 40, 4001)), np.full(4001, length - 1)):
        x = xp.asarray(data)
        x[window][xp.asarray(index)] = xp.asarray(source)[::-1]
        data[window][index] = source[::-1]
        assert_same(x, data)


@pytest.mark.parametrize("count", [5, 600, 4000])
def test_a_bad_index_is_reported_and_the_others_are_written(count):
    x, index = xp.zeros(count, dtype=xp.int32), np.arange(count)
    index[2] = count
    x[xp.asarray(index)] = xp.arange(1, count + 1, dtype=xp.int32)
    with pytest.raises(IndexError):
        host(x)
    assert_same(x, np.where(index == count, 0, index + 1).astype("int32"))


@pytest.mark.parametrize("shape", [(7, 9), (30, 40), (70, 90)])
@pytest.mark.parametrize("axis", [0, 1])
def test_several_indices_and_whole_axes(rng, shape, axis):
    data, source = sample(rng, shape, "int32"), sample(rng, shape, "int32")
    index, other = rng.integers(0, shape[axis], shape), rng.integers(0, min(shape), shape)
    x = xp.asarray(data)
    xp.put_along_axis(x[::-1], xp.asarray(index), xp.asarray(source), axis)
    np.put_along_axis(data[::-1], index, source, axis)
    assert_same(x, data)
    x[xp.asarray(other), xp.asarray(other[0])] = xp.asarray(source)
    data[other, other[0]] = source
    assert_same(x, data)


@pytest.mark.parametrize("count", [300, 5000])
def test_an_array_may_index_and_fill_itself(rng, count):
    data = rng.permutation(count)
    x = xp.asarray(data)
    x[x] = x[::-1]
    data[data.copy()] = data[::-1].copy()
    assert_same(x, data)
    x[x[: count // 2]] = 0
    data[data[: count // 2].copy()] = 0
    assert_same(x, data)


@pytest.mark.parametrize("dtype", ["uint8", "float64"])
def test_long_lines_are_gathered_a_few_columns_at_a_time(rng, dtype):
    data = sample(rng, (2, 5, 2051), dtype)
    x, rows, places = xp.asarray(data), rng.integers(0, 5, (3, 2)), rng.integers(0, 5, (2, 7, 2051))
    assert_same(x[:, xp.asarray(rows)], data[:, rows])
    assert_same(xp.take_along_axis(x, xp.asarray(places), 1), np.take_along_axis(data, places, 1))
    assert_same(xp.take_along_axis(x[0], xp.asarray(places[0]), 0), np.take_along_axis(data[0], places[0], 0))
