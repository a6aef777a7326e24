"""Creation functions, and host input as users bring it."""

import array

import numpy as np
import pandas as pd
import pytest

import greed_array as xp
from support import assert_same, counting, sample


@pytest.mark.parametrize("dtype", ["bool", "int16", "float32", "complex128"])
def test_any_host_layout_gives_the_same_values(each_executor, rng, dtype):
    a = sample(rng, (13, 17), dtype)
    frozen = a.copy()
    frozen.flags.writeable = False
    unaligned = np.frombuffer(b"\0" + a.tobytes(), dtype, offset=1).reshape(a.shape)
    for source in (a.astype(a.dtype.newbyteorder()), frozen, np.asfortranarray(a), a[::-1].copy()[::-1], unaligned):
        assert_same(xp.asarray(source), a)


def test_host_input_is_copied(each_executor):
    a = np.ones(3)
    x = xp.asarray(a)
    a[:] = 0
    np.asarray(x)[:] = 2
    assert_same(x, np.ones(3))


def test_python_and_pandas_input(each_executor):
    assert_same(xp.asarray([[1, 2.5], [True, 4]]), np.float32([[1, 2.5], [1, 4]]))
    assert_same(xp.asarray(range(3)), [0, 1, 2])
    assert_same(xp.asarray([]), np.float32([]))
    assert_same(xp.asarray([np.float64(0.1)]), [0.1])
    assert_same(xp.asarray(array.array("h", [1, -2])), np.int16([1, -2]))
    assert_same(xp.asarray([2**64 - 1], dtype=xp.uint64), np.uint64([2**64 - 1]))
    assert_same(
        xp.asarray(pd.DataFrame({"a": [1, 2], "b": [0.5, 1.5], "c": [True, False]})), [[1, 0.5, 1], [2, 1.5, 0]]
    )
    assert_same(xp.ones(2) + pd.Series([1.0, 2.0]), [2.0, 3.0])


def test_lists_of_arrays_stay_on_the_device():
    x = xp.asarray([1.0, 2.0])
    with counting() as change:
        joined = xp.asarray([x, [x[1], 5], (7, 8)])
    assert change.bytes_downloaded == 0
    assert_same(joined, np.float32([[1, 2], [2, 5], [7, 8]]))


@pytest.mark.parametrize(
    "source, options, error, message",
    [
        (["a"], {}, TypeError, "U1"),
        ([None], {}, TypeError, "object"),
        ([[1], [1, 2]], {}, ValueError, "inhomogeneous"),
        ([300], {"dtype": xp.int8}, OverflowError, "int8"),
        (np.ones(2, "float16"), {}, TypeError, "float16"),
        (np.ma.masked_less([1, 2], 2), {}, TypeError, "mask"),
        (np.ones(2), {"copy": False}, ValueError, "copy"),
        ([1], {"device": "cuda"}, ValueError, "cuda"),
        ([1], {"device": "webgpu:99"}, ValueError, "webgpu:0"),
    ],
)
def test_bad_input_is_named(source, options, error, message):
    with pytest.raises(error, match=message):
        xp.asarray(source, **options)


def test_an_oversized_array_is_refused_at_once_with_both_sizes():
    column = xp.ones((10**6, 1))
    for make in (
        lambda: xp.zeros(10**12),
        lambda: xp.empty(10**12),
        lambda: xp.arange(10**12, dtype=xp.float32),
        lambda: xp.eye(10**6),
        lambda: column * column.T,
        lambda: column @ column.T,
        lambda: xp.asarray(np.broadcast_to(np.float32(1), 10**12)),
    ):
        with pytest.raises(MemoryError, match=r"4,000,000,000,000 bytes.*at most [\d,]+ bytes.*Dask"):
            make()


def test_arange(each_executor):
    for arguments in [(5,), (3, 20, 4), (10, -10, -3), (5, 0), (2**62, 2**62 + 3)]:
        assert_same(xp.arange(*arguments), np.arange(*arguments))
    assert_same(xp.arange(250, 0, -100, dtype=xp.uint8), np.uint8([250, 150, 50]))
    assert_same(xp.arange(0.0, 1e4, 0.1), (np.arange(100_000) * 0.1).astype("float32"))


def test_linspace(each_executor):
    for arguments in [(0, 1, 7), (-3.3, 9.1, 1000), (2, 2, 3), (1, 5, 1), (1, 5, 0)]:
        for endpoint in (True, False):
            assert_same(xp.linspace(*arguments, dtype=xp.float64, endpoint=endpoint), np.linspace(*arguments, endpoint))
    assert_same(xp.linspace(0, 2 + 4j, 3), np.complex64([0, 1 + 2j, 2 + 4j]))
    assert_same(xp.linspace(-5, 5, 4, dtype=xp.int32), np.linspace(-5, 5, 4, dtype="int32"))


def test_diagonals_and_triangles(each_executor, rng):
    a = sample(rng, (2, 5, 7), "float32")
    for k in (-9, -1, 0, 2, 10**12):
        assert_same(xp.eye(5, 7, k=k), np.eye(5, 7, min(k, 9), "float32"))
        assert_same(xp.tril(xp.asarray(a), k=k), np.tril(a, min(k, 9)))
        assert_same(xp.triu(xp.asarray(a), k=k), np.triu(a, min(k, 9)))


def test_fills_and_grids(each_executor):
    assert_same(xp.full((2,), xp.asarray(3)), [3, 3])
    assert_same(xp.full(2, True), [True, True])
    assert_same(xp.ones(2, dtype=bool), [True, True])
    assert_same(xp.full_like(xp.zeros((1, 2), dtype=xp.int8), -7), np.int8([[-7, -7]]))
    vectors = [np.arange(n) for n in (2, 3, 4)]
    for indexing in ("xy", "ij"):
        for got, want in zip(
            xp.meshgrid(*map(xp.asarray, vectors), indexing=indexing), np.meshgrid(*vectors, indexing=indexing)
        ):
            assert_same(got, want)


def test_python_floats_beside_a_double_array_keep_their_digits(each_executor):
    x = xp.asarray(np.array([0.1]))
    assert_same(x == [0.1], [True])
    assert_same(x @ [1e60], 0.1 * 1e60)
    assert_same(xp.concat([x, [1e300]]), [0.1, 1e300])
    assert_same(np.append(x, 0.3), [0.1, 0.3])
    assert_same(np.hstack([0.3, x]), [0.3, 0.1])
    assert_same(xp.asarray([x, [0.3]]), [[0.1], [0.3]])
    assert (xp.astype(x, xp.float32) + [0.1]).dtype == xp.float32  # noqa: RUF005
