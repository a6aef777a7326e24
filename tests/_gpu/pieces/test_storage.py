"""Arrays of several pieces are made, moved, viewed and written as any others."""

import pickle

import numpy as np
import pytest

import greed_array as xp
from greed_array._core import values
from greed_array._gpu import residence
from greed_array._gpu.runtime.native import Connection
from support import assert_same, counting, host, sample


def pieces_of(x):
    xp.synchronize(x)
    return len(x[...]._value.storage.pieces or [None])


@pytest.mark.parametrize("dtype", ["bool", "int16", "float32", "complex128"])
def test_transfers(rng, dtype):
    data = sample(rng, (41, 37), dtype)
    x = xp.asarray(data)
    assert pieces_of(x) == -(-data.nbytes // 512)
    assert_same(x, data)
    assert_same(x[3:39], data[3:39])
    assert_same(x[40, 36], data[40, 36])
    assert_same(x[5:5], data[5:5])
    assert_same(pickle.loads(pickle.dumps(x)), data)


def test_views_of_any_strides_write_through(rng):
    data = sample(rng, (23, 19), "float32")
    x = xp.asarray(np.asfortranarray(data))
    for key in [np.s_[::-3, 2::2], np.s_[:, 7], np.s_[6], np.s_[20:, None, :4], np.s_[13, 9]]:
        assert_same(x[key], data[key])
        x[key] += 1
        data[key] += 1
    assert_same(x.T, data.T)
    assert_same(xp.reshape(x, (19, 23)), data.reshape(19, 23))


def test_the_parts_of_complex_numbers_are_views(rng):
    data = sample(rng, 150, "complex64")
    x = xp.asarray(data)
    x.imag[...] = x.real[::-1]
    data.imag[...] = data.real[::-1]
    assert_same(x, data)


def test_creation():
    assert_same(xp.zeros((30, 11)), np.zeros((30, 11), "float32"))
    assert_same(xp.arange(5, 900, 3), np.arange(5, 900, 3))
    assert_same(xp.eye(20, k=1), np.eye(20, k=1, dtype="float32"))
    assert pieces_of(xp.empty(1000)) == 8


def test_random_numbers_do_not_depend_on_the_size_of_a_piece():
    def draws():
        rng = xp.random.default_rng(3)
        return [rng.random((31, 17)), rng.permutation(200)]

    with xp.config(largest_piece=None):
        wanted = list(map(host, draws()))
    for got, want in zip(draws(), wanted):
        assert pieces_of(got) > 1
        assert_same(got, want)


def test_positions_pass_32_bits():
    """Only the ends are computed, and nothing else is stored."""
    with xp.config(largest_piece=None):
        count = (1 << 32) + 9
        assert_same(xp.arange(count, dtype=xp.int8)[-3:] + 0, np.array([6, 7, 8], "int8"))
        ramp = values.ramp_over((count,), (1,))
        assert ramp.dtype == np.int64
        draws = xp.random.default_rng(0).integers(0, 256, count, dtype=xp.uint8)
        first, lapped = host(draws[:9] + 0), host(draws[-9:] + 0)
    assert_same(xp.random.default_rng(0).integers(0, 256, 9, dtype=xp.uint8), first)
    assert not np.array_equal(first, lapped)


def test_long_ramps_give_what_short_ones_do(monkeypatch, each_executor):
    wanted = host(xp.random.default_rng(3).random((31, 17)))
    monkeypatch.setattr(values, "SHORT_RAMP_LIMIT", 10)
    assert_same(xp.random.default_rng(3).random((31, 17)), wanted)
    assert_same(xp.roll(xp.arange(30), 4), np.roll(np.arange(30), 4))
    assert int(xp.sum(xp.arange(300))) == 44850


def test_an_expression_takes_no_temporary(rng):
    data = sample(rng, (64, 16), "float32")
    x, mean = xp.asarray(data), xp.asarray(data[0])
    with xp.config(memory_limit=xp.counters().bytes_in_use + 1024):
        x -= mean
        x[...] = x * x + 1
        assert float(xp.max(x * 2 + 1)) == (((data - data[0]) ** 2 + 1) * 2 + 1).max()
    with counting() as change:
        xp.synchronize(y := x * 2 + x)
    assert change.dispatches == pieces_of(y) == 8


def test_an_overlapping_assignment_reads_the_old_values(rng):
    data = sample(rng, (20, 20), "float32")
    x = xp.asarray(data)
    earlier = x + 1
    wanted = data + 1
    for each in (x, data):
        each[1:] += each[:-1]
        each[...] = each.T
        each -= each[3]
    assert_same(x, data)
    assert_same(earlier, wanted)


def test_joins_and_rolls(rng):
    data = sample(rng, (21, 13), "float32")
    x = xp.asarray(data)
    assert_same(xp.concat([x, x + 1], axis=1), np.concat([data, data + 1], axis=1))
    assert_same(xp.stack([x[0], x[20]]), np.stack([data[0], data[20]]))
    assert_same(xp.roll(x, (5, -2), (0, 1)), np.roll(data, (5, -2), (0, 1)))
    assert_same(xp.roll(x[:, 0], 1), np.roll(data[:, 0], 1))


def test_a_long_chain_stays_bounded():
    x = xp.zeros(300)
    for _ in range(100):
        x = x + 1
    assert x._value.weight <= 64
    assert_same(x, np.full(300, 100, "float32"))


def test_an_array_that_does_not_fit_is_refused_and_loses_nothing():
    x = xp.asarray(np.arange(300))
    before = xp.counters().bytes_in_use
    with xp.config(memory_limit=before + 2048), pytest.raises(MemoryError, match=r"4,000 bytes.*memory_limit"):
        xp.empty(1000)
    assert xp.counters().bytes_in_use == before
    assert_same(x, np.arange(300))


def test_a_new_array_is_refused_at_once_where_only_the_driver_knows_the_limit(monkeypatch):
    def refuse(*arguments):
        raise MemoryError

    monkeypatch.setattr(xp.empty(0).device._gpu, "_capacity", residence._MOST_BYTES)
    monkeypatch.setattr(Connection, "create_buffer", refuse)
    for make in (xp.zeros, xp.arange, xp.random.default_rng(0).random):
        with pytest.raises(MemoryError, match=r"takes [\d,]+ bytes.*the GPU has no more"):
            make(1000)


def test_a_piece_holds_a_few_elements():
    with pytest.raises(ValueError, match="at least 64 bytes"):
        xp.config(largest_piece=8)
