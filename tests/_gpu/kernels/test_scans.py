"""Running totals, and what is built on them: mask selection, nonzero and repeat."""

import numpy as np
import pytest

import greed_array as xp
from greed_array._gpu.kernels import compress, scan
from support import assert_close, assert_same, counting, host, sample

WIDTHS_AND_KINDS = ["bool", "uint8", "int16", "uint32", "int64", "float32", "float64", "complex64", "complex128"]


def whole_numbers(rng, shape, dtype="int32"):
    """Their sums are exact in any order."""
    return rng.integers(-3, 4, shape).astype(dtype)


def check_sums(data, x=None, **options):
    x = xp.asarray(data) if x is None else x
    options.setdefault("dtype", data.dtype)
    assert_same(xp.cumulative_sum(x, **options), np.cumulative_sum(data, **options))


@pytest.mark.parametrize("dtype", WIDTHS_AND_KINDS)
def test_sums_in_every_kind_of_dtype(each_executor, rng, dtype):
    data = sample(rng, (3, 20_001), dtype)
    check_sums(np.round(3 * data) if data.dtype.kind in "fc" else data, axis=1)


@pytest.mark.parametrize("dtype", ["bool", "uint32"])
def test_integers_accumulate_in_64_bits(each_executor, rng, dtype):
    check_sums(sample(rng, 300, dtype), dtype=None)


@pytest.mark.parametrize("dtype", ["bool", "int16", "int64"])
def test_integer_products_wrap(each_executor, rng, dtype):
    data = rng.random(30_000) < 0.9999 if dtype == "bool" else sample(rng, 30_000, dtype) | 1
    options = {"dtype": dtype, "include_initial": True}
    assert_same(xp.cumulative_prod(xp.asarray(data), **options), np.cumulative_prod(data, **options))


def test_one_row_on_both_sides_of_each_unit_tile_and_split(rng):
    tile = 16 * scan._THREADS
    edges = [
        4,
        128,
        1024,
        tile,
        scan._FEW_TILES * tile,
    ]
    # The last has more splits than a workgroup has threads.
    for length in [1, 2, *(edge + step for edge in edges for step in (-1, 0, 1)), 260 * tile + 3]:
        check_sums(whole_numbers(rng, length))


def test_many_rows_and_columns(rng):
    for shape in [(5000, 3), (257, 128), (129, 129), (31, 33), (2001, 32), (70, 3001), (7, 130, 5), (3, 2, 300)]:
        data = whole_numbers(rng, shape)
        for axis in range(len(shape)):
            check_sums(data, axis=axis)
            check_sums(data, axis=axis, include_initial=True)


def test_with_rows_enough_to_fill_the_gpu(rng, monkeypatch):
    monkeypatch.setattr(scan, "_WANTED_GROUPS", 8)
    monkeypatch.setattr(scan, "_ENOUGH_GROUPS", 4)
    for shape, axis in [((3, 16_388), 1), ((4, 16_388), 1), ((70, 600), 0), ((70, 2100), 0)]:
        check_sums(whole_numbers(rng, shape), axis=axis)


def test_a_row_too_long_for_one_workgroup_is_split_even_among_many(rng, monkeypatch):
    monkeypatch.setattr(scan, "_MAX_TILES", 2)
    check_sums(whole_numbers(rng, (41, 9001)), axis=0)


@pytest.mark.parametrize("dtype", ["int8", "complex128"])
def test_columns_of_narrow_and_wide_dtypes(rng, dtype):
    check_sums(whole_numbers(rng, (3001, 7), dtype), axis=0, include_initial=True)


@pytest.mark.parametrize(
    "view",
    [lambda x: x[1:, 1:], lambda x: x[::-1, ::-3], lambda x: x.T, lambda x: x[:40].T],
    ids=["unaligned", "reversed", "large transpose", "small transpose"],
)
def test_the_bits_of_a_sum_do_not_depend_on_the_layout(rng, view):
    data = sample(rng, (520, 512), "float32")
    for axis in (0, 1):
        got = xp.cumulative_sum(view(xp.asarray(data)), axis=axis)
        assert_same(got, host(xp.cumulative_sum(xp.asarray(view(data).copy()), axis=axis)))
        assert_close(got, np.cumsum(view(data), axis, np.float64), atol=1e-4)


def test_an_expression_fuses_into_the_scan(rng):
    data, row = whole_numbers(rng, (50, 200), "float32"), whole_numbers(rng, 200, "float32")
    x, y = xp.asarray(data), xp.asarray(row)
    with counting() as change:
        result = xp.cumulative_sum(x * y + 1, axis=1)
    assert change.dispatches == 1
    assert_same(result, np.cumsum(data * row + 1, axis=1))


def test_a_long_float32_sum_keeps_its_digits(each_executor, rng):
    data = rng.random(500_000, np.float32)
    assert_close(xp.cumulative_sum(xp.asarray(data)), np.cumsum(data, dtype=np.float64), rtol=1e-6)


def test_special_values_reach_only_later_sums(each_executor):
    data = np.ones(40_000, np.float32)
    data[:5000], data[17_001], data[33_333] = -0.0, np.inf, -np.inf
    with np.errstate(invalid="ignore"):
        check_sums(data)


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64", "complex128"])
def test_floating_products(rng, dtype):
    def check(data, rtol):
        with np.errstate(all="ignore"):
            assert_close(xp.cumulative_prod(xp.asarray(data)), np.cumprod(data), rtol=rtol)

    info = np.finfo(dtype)
    check(np.exp(sample(rng, 30_000, dtype) / 50), 2000 * info.eps)
    # Products of stretches in the middle are out of range, though no running product is.
    check(np.arange(30_000).astype(dtype), 0)
    big = 2.0 ** (info.maxexp - 3)
    check(np.tile(np.array([1, 1, 1, big, 1 / big, 1 / big, big, 1], dtype), 4000), 0)
    # Running products that do leave the range.
    check(np.full(30_000, 0.5, dtype), 0)
    if info.dtype == dtype:
        check(np.full(30_000, -2, dtype), 0)
        special = np.ones(30_000, dtype)
        special[[5, 9000, 20_000]] = -3, np.inf, 0
        check(special, 0)


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_prod_is_not_spoilt_by_a_part_that_is_out_of_range(each_executor, dtype):
    big = 2.0 ** (np.finfo(dtype).maxexp - 3)
    rows = np.stack([np.arange(32_000), np.tile([big, 1 / big, 1 / big, big], 8000)]).astype(dtype)
    assert xp.prod(xp.asarray(rows), axis=1).tolist() == [0, 1]


def test_a_product_starts_with_its_first_element(each_executor):
    for first in [complex(np.inf, 0), complex(-0.0, -0.0), complex(1e30, 1e-20), complex(3, np.nan)]:
        data = np.full(30_000, first, np.complex64)
        assert host(xp.cumulative_prod(xp.asarray(data))[:1]).tobytes() == data[:1].tobytes()


@pytest.mark.parametrize("name", ["cumulative_sum", "cumulative_prod"])
def test_empty_and_0d_totals(each_executor, name):
    for shape, axis in [((0,), None), ((0, 3), 0), ((0, 3), 1), ((3, 0), -1), ((), None)]:
        for include_initial in (False, True):
            data, options = np.full(shape, 2, np.int64), {"axis": axis, "include_initial": include_initial}
            assert_same(getattr(xp, name)(xp.asarray(data), **options), getattr(np, name)(data, **options))


def test_totals_need_a_valid_axis():
    with pytest.raises(ValueError, match="needs an axis"):
        xp.cumulative_sum(xp.ones((2, 3)))
    with pytest.raises(np.exceptions.AxisError):
        xp.cumulative_prod(xp.ones((2, 3)), axis=2)


@pytest.mark.parametrize("dtype", ["bool", "int16", "float32", "int64", "complex128"])
def test_mask_selection_in_every_width(each_executor, rng, dtype):
    data, mask = sample(rng, 20_001, dtype), rng.random(20_001) < 0.4
    assert_same(xp.asarray(data)[xp.asarray(mask)], data[mask])


@pytest.mark.parametrize("density", [0, 0.001, 0.5, 1])
def test_masks_on_both_sides_of_each_word_and_tile(rng, density):
    edges = [4, 32, 1024, compress._TILE]
    for size in [1, *(edge + step for edge in edges for step in (-1, 0, 1)), 9 * compress._TILE + 1]:
        data, mask = sample(rng, size, "int32"), rng.random(size) < density
        assert_same(xp.asarray(data)[xp.asarray(mask)], data[mask])


def test_selection_fuses_its_mask_and_reads_back_only_a_count_for_each_tile(rng):
    data = sample(rng, (300, 70), "float32")
    x = xp.asarray(data)
    with counting() as change:
        result = (x * 2)[x > 0.5]
    assert (change.dispatches, change.bytes_downloaded) == (2, 12)
    assert_same(result, (data * 2)[data > 0.5])
    assert_close(xp.tanh(xp.exp(x))[x > 0.5], np.tanh(np.exp(data))[data > 0.5], rtol=1e-6)


def test_selection_is_in_row_major_order_in_any_layout(each_executor, rng):
    data, mask = sample(rng, (101, 101), "int16"), rng.random((101, 101)) < 0.5
    x, chosen = xp.asarray(data), xp.asarray(mask)
    assert_same(x.T[chosen[::-1]], data.T[mask[::-1]])
    assert_same(x[1:, 1:][chosen.T[1:, :-1]], data[1:, 1:][mask.T[1:, :-1]])
    assert_same(x[xp.broadcast_to(chosen[3], x.shape)], data[np.broadcast_to(mask[3], data.shape)])
    # The bytes that follow a view are not part of it.
    assert_same(x[0, :5][xp.asarray(np.ones(8, bool))[:5]], data[0, :5])


@pytest.mark.parametrize("shape", [(9000,), (130, 71), (5, 1, 60, 7), (0,), (3, 0, 2)])
def test_nonzero(each_executor, rng, shape):
    data = whole_numbers(rng, shape)
    for got, want in zip(xp.nonzero(xp.asarray(data).T), np.nonzero(data.T), strict=True):
        assert_same(got, want)


@pytest.mark.parametrize("dtype", ["float32", "complex128", "int64", "uint8"])
def test_what_counts_as_nonzero(each_executor, dtype):
    values = {"f": [0, -0.0, np.nan, 1e-45], "c": [0, 1j, -0.0, np.nan], "i": [0, 1 << 32, -1], "u": [128, 0, 1]}
    data = np.array(values[np.dtype(dtype).kind], dtype)
    assert_same(xp.nonzero(xp.asarray(data))[0], np.nonzero(data)[0])


def test_nonzero_refuses_a_0d_array():
    with pytest.raises(ValueError, match="at least one dimension"):
        xp.nonzero(xp.asarray(1))


@pytest.mark.parametrize("dtype", ["int16", "complex128"])
def test_repeat(each_executor, rng, dtype):
    data = sample(rng, (6, 50), dtype).T
    x = xp.asarray(data.T).T
    for axis, extent in [(None, 300), (0, 50), (-1, 6)]:
        counts = rng.integers(0, 4, extent)
        assert_same(xp.repeat(x, xp.asarray(counts), axis=axis), np.repeat(data, counts, axis))
    assert_same(xp.repeat(x, 3, axis=0), np.repeat(data, 3, 0))


def test_repeat_takes_counts_in_any_form(each_executor):
    data = np.array([5, 6, 7], np.int32)
    x = xp.asarray(data)
    for counts in [0, 1, [2], [0, 0, 0], (1, 0, 2), np.array([2, 0, 1], ">u2"), np.int8(2), [0, 100_000, 1]]:
        assert_same(xp.repeat(x, counts), np.repeat(data, counts))
    assert_same(xp.repeat(x, xp.asarray([2, 0, 1], dtype=xp.uint8)), np.repeat(data, [2, 0, 1]))
    assert_same(xp.repeat(x[0], xp.asarray(2)), np.repeat(data[0], 2))
    assert_same(xp.repeat(x[:0], xp.zeros(0, dtype=xp.int64)), data[:0])
    assert_same(xp.repeat(xp.ones((2, 0)), xp.asarray([1, 2]), axis=0), np.ones((3, 0), np.float32))


def test_repeat_refuses_bad_counts(each_executor):
    x = xp.arange(3)
    for counts in [-1, [1, -2, 3], xp.asarray([5, -2, 3])]:
        with pytest.raises(ValueError, match="negative"):
            xp.repeat(x, counts)
    with pytest.raises(ValueError, match="do not broadcast"):
        xp.repeat(x, [1, 2])
    with pytest.raises(TypeError, match="integers"):
        xp.repeat(x, xp.ones(3))


def test_counts_that_would_wrap_in_32_bits_are_refused():
    for counts in [[1, 1 << 40, 1], [1 << 62] * 3, [1 << 39] * 3]:
        with pytest.raises(MemoryError):
            xp.repeat(xp.arange(3, dtype=xp.int8), xp.asarray(counts))


@pytest.mark.parametrize("axis", [0, 1])
def test_up_to_eight_terms_round_as_in_numpy(rng, axis):
    a = sample(rng, (8, 8), "float64")
    assert_same(xp.cumulative_sum(xp.asarray(a), axis=axis), np.cumsum(a, axis))


@pytest.mark.parametrize("shape", [(3, 1, 50, 7, 11), (2, 3, 4, 5), (20_000, 2)])
def test_nonzero_at_any_rank(each_executor, rng, shape):
    mask = rng.random(shape) < 0.3
    for got, want in zip(xp.nonzero(xp.asarray(mask)), np.nonzero(mask), strict=True):
        assert_same(got, want)


def test_a_mask_of_more_tiles_than_a_workgroup_has_threads(rng):
    data = sample(rng, 300 * 8192 + 5, "int32")
    x = xp.asarray(data)
    assert_same(x[x > 0], data[data > 0])
