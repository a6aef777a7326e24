import numpy as np
import pytest

import greed_array as xp
from greed_array._array.array import wrap
from greed_array._core.settings import OPTIONAL_FEATURES
from greed_array._gpu.kernels import keys, radix, search
from greed_array._ops import ordering
from greed_array._ops.conversion import value_of
from support import DTYPES, assert_same, counting, host, sample

# Longer than any row that is sorted in workgroup memory.
LONG = 4500


def awkward(rng, shape, dtype):
    """A sample with many ties, the ends of the range, both zeros, subnormals and NaN of several bit patterns."""
    dtype = np.dtype(dtype)
    if dtype.kind == "c":
        return awkward(rng, (*shape[:-1], 2 * shape[-1]), np.finfo(dtype).dtype).view(dtype)
    data = sample(rng, shape, dtype)
    if dtype.kind == "b":
        return data
    if dtype.kind == "f":
        tiny = np.finfo(dtype).smallest_subnormal
        special = np.array([0.0, -0.0, np.inf, -np.inf, tiny, -tiny, 1, -1, np.nan, -np.nan, np.nan], dtype)
        special.view(f"u{dtype.itemsize}")[-1] |= 5
    else:
        special = np.array([np.iinfo(dtype).min, np.iinfo(dtype).max, 0, 1], dtype)
    return np.where(rng.random(shape) < 0.5, rng.choice(special, shape), data)


def stable_order(data, axis, descending):
    if not descending:
        return np.argsort(data, axis, stable=True)
    return data.shape[axis] - 1 - np.flip(np.argsort(np.flip(data, axis), axis, stable=True), axis)


def check(data, x=None, axis=-1, descending=False):
    x = xp.asarray(data) if x is None else x
    order = stable_order(data, axis, descending)
    assert_same(xp.argsort(x, axis=axis, descending=descending), order)
    got, want = host(xp.sort(x, axis=axis, descending=descending)), np.take_along_axis(data, order, axis)
    assert (got.dtype, got.shape) == (want.dtype, want.shape)
    assert got.tobytes() == want.tobytes()


@pytest.mark.parametrize("shape", [(7, 100), (2, LONG)], ids=["merge", "radix"])
@pytest.mark.parametrize("dtype", DTYPES)
def test_sorts_are_stable_and_keep_every_bit(each_executor, rng, dtype, shape):
    data = awkward(rng, shape, dtype)
    check(data)
    check(data, descending=True)


def test_rows_on_both_sides_of_each_size_of_thread_and_tile(rng):
    edges = [9, 18, 72, 256 * 7, 256 * 9, 256 * 15, 256 * 17, 256 * 30]
    for length in [1, 2, 3, 512, *(edge + step for edge in edges for step in (-1, 0, 1))]:
        check(awkward(rng, (3 if length > 600 else 300, length), "float32"))


@pytest.mark.parametrize("shape", [(80_000,), (250_001,), (3, 90_000), (300, LONG), (1_400_000,)])
def test_long_rows_in_few_and_many_blocks(rng, shape):
    check(sample(rng, shape, "int16"))


def test_the_tile_that_hardware_uses(rng, monkeypatch):
    monkeypatch.setattr(radix, "_SOFTWARE_ITEMS", radix._ITEMS)
    # Runs of one digit fill the four-bit counters.
    data = np.repeat(awkward(rng, (300,), "float32"), 40)
    assert_same(xp.argsort(xp.asarray(data)), np.argsort(data, stable=True))


@pytest.mark.parametrize("varying", [0, 0xFF, 0xFF << 16, 1 << 40, 0xFF00 << 48, 0xFFFF0000FFFF, 0x0100000001000000])
def test_passes_over_bytes_that_never_vary_are_skipped_safely(rng, varying):
    data = sample(rng, (2, LONG), "uint64")
    # Only the last element of the last row differs in all of these bits.
    data[:, :] = data[:, :1] ^ (data & np.uint64(varying & 0xFFFF))
    data[-1, -1] ^= np.uint64(varying)
    check(data)
    check(data, descending=True)


@pytest.mark.parametrize("dtype", ["int16", "int32", "int64"])
def test_integers_in_a_small_range_anywhere(rng, dtype):
    top = np.iinfo(dtype).max
    for low, high, factor in [(-100, 100, 1), (-128, 129, 1), (top - 300, top, 1), (-3, 3, 256), (-top, 1 - top, 1)]:
        data = rng.integers(low, high, (2, LONG), dtype) * factor
        check(data)
        check(data, descending=True)


@pytest.mark.parametrize("dtype", ["bool", "int8", "int16"])
def test_narrow_elements_moved_as_whole_words(rng, monkeypatch, dtype):
    monkeypatch.setattr(keys, "_WORTH_WIDENING", 0)
    for shape in [(5, 33), (3, LONG + 1)]:
        data = sample(rng, shape, dtype)
        check(data)
        check_selection(data, [7, 20])
        for got, want in zip(xp.unique_all(xp.asarray(data)), np.unique_all(data)):
            assert_same(got, want)


@pytest.mark.parametrize("shape", [(80_001,), (3, 30_001)])
def test_long_rows_of_bytes(rng, shape):
    check(sample(rng, shape, "int8"), descending=True)


def test_every_true_byte_sorts_alike():
    data = np.array([2, 0, 1, 255], "uint8")
    assert_same(xp.argsort(xp.asarray(data.view(bool))), [1, 0, 2, 3])


def check_selection(data, ranks):
    value, ascending = value_of(xp.asarray(data)), np.sort(data)
    np.testing.assert_array_equal(
        host(wrap(ordering.order_statistics(value, ranks))), ascending[..., ranks], strict=True
    )
    positions = host(wrap(ordering.partitioned(value, ranks, positions=True)))
    assert (np.sort(positions) == np.arange(data.shape[-1])).all()
    cuts = sorted({rank + step for rank in ranks for step in (0, 1)})
    for got in (host(wrap(ordering.partitioned(value, ranks))), np.take_along_axis(data, positions, -1)):
        pieces = [np.sort(piece) for piece in np.split(got, cuts, -1)]
        np.testing.assert_array_equal(np.concatenate(pieces, -1), ascending, strict=True)


@pytest.mark.parametrize("dtype", ["bool", "int8", "int16", "uint32", "int64", "float32", "float64"])
def test_selection_in_long_rows(each_executor, rng, dtype):
    check_selection(awkward(rng, (3, LONG), dtype), [LONG // 2, 700, LONG // 2 - 1, LONG - 1])


@pytest.mark.parametrize("shape", [(0, LONG), (4, 1), (2, 3, 50), (90_000,)])
def test_selection_at_each_size(each_executor, rng, shape):
    data = sample(rng, shape, "float32")
    for ranks in ([0], list(range(0, shape[-1], -(-shape[-1] // 6))), []):
        check_selection(data, ranks)


def test_selection_and_distinct_elements_with_emulated_types_and_the_least_limits(rng):
    data = awkward(rng, (LONG,), "int64")
    with xp.config(disable_features=OPTIONAL_FEATURES, limits="webgpu"):
        check_selection(data, [5, 3000])
        for each in (data, data % 99):
            for got, want in zip(xp.unique_all(xp.asarray(each)), np.unique_all(each)):
                assert_same(got, want)


def test_searchsorted_with_many_needles_in_a_long_haystack(rng, monkeypatch):
    monkeypatch.setattr(search, "_WANTED_GROUPS", 3)
    monkeypatch.setattr(search, "_CACHED_BYTES", 50_000)
    monkeypatch.setattr(search, "_MANY_NEEDLES", 0)
    needles = rng.integers(-5, 9005, 30_001, "int32")
    for length in (1023, 4096, 4097, 4111, 4112, 100_003):
        haystack = np.sort(rng.integers(0, 9000, length, "int32"))
        assert_same(xp.searchsorted(xp.asarray(haystack), xp.asarray(needles) + 1), haystack.searchsorted(needles + 1))


@pytest.mark.parametrize("dtype", ["int8", "float32"])
def test_every_axis_of_views_and_expressions(each_executor, rng, dtype):
    data = sample(rng, (5, LONG + 9, 3), dtype)
    x = xp.asarray(data)
    for axis in range(3):
        check(data, x, axis)
    check(data[1:4, :0:-1, 1], x[1:4, :0:-1, 1])
    check(data.ravel()[3:], xp.reshape(x, (-1,))[3:])
    check(data.ravel()[3:90], xp.reshape(x, (-1,))[3:90])
    check(np.broadcast_to(data[:, :1, 0], (5, 6)), xp.broadcast_to(x[:, :1, 0], (5, 6)))
    check(-data[0], -x[0], 0)
    assert_same(x, data)


def test_a_sort_of_an_inner_axis_is_a_row_major_copy(each_executor):
    x = xp.asarray([[3, 1], [2, 4]])
    result = xp.sort(x, axis=0)
    xp.reshape(result, (4,), copy=False)[1] = 9
    assert_same(result, [[2, 9], [3, 4]])
    assert_same(x, [[3, 1], [2, 4]])


def test_empty_and_zero_dimensional_input(each_executor):
    for shape in [(0,), (0, 3), (3, 0)]:
        check(np.zeros(shape, "float32"))
    assert_same(xp.argsort(xp.asarray(2.0)), [0])
    with counting() as change:
        for x, axis in [(xp.asarray(2.0), -1), (xp.asarray([1, 2]), 1)]:
            with pytest.raises(np.exceptions.AxisError):
                xp.sort(x, axis=axis)
    assert change.dispatches == 0


def test_sorting_reads_nothing_back(rng):
    x = xp.asarray(sample(rng, LONG, "float32"))
    with counting() as change:
        xp.synchronize(xp.searchsorted(xp.sort(x), x), xp.argsort(x))
    assert change.bytes_downloaded == 0


@pytest.mark.parametrize("dtype", DTYPES)
def test_searchsorted_agrees_with_the_order_of_sort(each_executor, rng, dtype):
    needles = awkward(rng, (3, 100), dtype)
    for length in (0, 1, 2, 64, 301):
        haystack = np.sort(awkward(rng, (length,), dtype))
        for side in ("left", "right"):
            got = xp.searchsorted(xp.asarray(haystack), xp.asarray(needles), side=side)
            assert_same(got, np.searchsorted(haystack, needles, side))


def test_searchsorted_takes_views_sorters_and_scalars(each_executor, rng):
    data = sample(rng, 50, "float32")
    x, ascending = xp.asarray(data), np.sort(data)
    want = np.searchsorted(ascending[::2], data[::-3])
    assert_same(xp.searchsorted(xp.sort(x, descending=True)[::-2], x[::-3]), want)
    assert_same(xp.searchsorted(x, x[5:], sorter=xp.argsort(x)), np.searchsorted(ascending, data[5:]))
    assert_same(xp.searchsorted(xp.sort(x), 0.25), np.searchsorted(ascending, 0.25))
    assert_same(xp.searchsorted(x, x[:0]), np.zeros(0, "int64"))


def test_searchsorted_rounds_neither_argument(each_executor):
    long_integers = xp.asarray([2**24, 2**24 + 1, 2**24 + 2])
    assert int(xp.searchsorted(long_integers, 2**24 + 0.5)) == 1
    assert int(xp.searchsorted(long_integers, xp.asarray(2.0**24), side="right")) == 1
    assert int(xp.searchsorted(xp.asarray([1, 2], dtype=xp.uint8), 300)) == 2
    assert_same(xp.searchsorted(xp.asarray([0.1, 0.2], dtype=xp.float64), [0.1, 0.2]), [0, 1])


def test_searchsorted_rejects_bad_arguments(each_executor):
    x = xp.asarray([1, 2, 3])
    with pytest.raises(ValueError, match="side"):
        xp.searchsorted(x, x, side="middle")
    with pytest.raises(ValueError, match=r"\(1, 3\)"):
        xp.searchsorted(x[None], x)
    with pytest.raises(ValueError, match=r"\(2,\)"):
        xp.searchsorted(x, x, sorter=x[:2])
    with pytest.raises(TypeError, match="float32"):
        xp.searchsorted(x, x, sorter=x * 1.0)
    with pytest.raises(IndexError):
        host(xp.searchsorted(x, x, sorter=x))


def test_numpys_arguments(each_executor, rng):
    data = sample(rng, (4, 5), "int32")
    x = xp.asarray(data)
    assert_same(xp.sort(x, 0, "mergesort"), np.sort(data, 0))
    assert_same(xp.argsort(x, None, kind="Stable"), np.argsort(data, None))
    assert_same(xp.searchsorted(x[0], x[0], "right", xp.argsort(x[0])), np.argsort(np.argsort(data[0])) + 1)
    with pytest.raises(ValueError, match="bubble"):
        xp.sort(x, kind="bubble")
    with pytest.raises(ValueError, match="fields"):
        xp.argsort(x, order="name")
