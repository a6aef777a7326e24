"""The kernels for particular rows give the bits of the general one."""

import numpy as np
import pytest

import greed_array as xp
from assumptions import assuming
from greed_array._gpu.kernels import reduce
from support import assert_close, assert_same, host, sample

# One thread to a row and many, with and without wide loads, and a last unit that is whole, partial or idle.
SHAPES = [(6001, 3), (4100, 4), (2001, 10), (1100, 16), (701, 27), (9001, 37), (700, 100), (301, 250), (5, 4099)]


@pytest.fixture
def compare(monkeypatch):
    """Runs a program with the general kernel, and then with the one named. Returns its results."""

    def run(program, least_size):
        monkeypatch.setattr(reduce, "_WORTH_SPECIALISING", least_size)
        xp.empty_cache()
        with xp.profile() as profile:
            results = program()
            xp.synchronize(*results)
        return results, {row.name.split()[0] for row in profile.rows if row.kind == "kernel"}

    def both(kernel, program):
        general, _ = run(program, np.inf)
        results, kernels = run(program, 0)
        assert f"reduce/{kernel}" in kernels
        for got, want in zip(results, general, strict=True):
            assert_same(got, host(want))
        return results

    return both


def softmax(xp, x):
    powers = xp.exp(x - xp.max(x, axis=-1, keepdims=True))
    return powers / xp.sum(powers, axis=-1, keepdims=True)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_softmax(compare, rng, shape):
    a = sample(rng, shape, "float32")
    a[1, 1], a[2, -1], a[3, 0] = -np.inf, np.nan, -95
    x = xp.asarray(a)
    (got,) = compare("held", lambda: [softmax(xp, x)])
    assert_close(got, softmax(np, a.astype(float)), rtol=2e-6, atol=1e-37)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_totals(compare, rng, shape):
    a = sample(rng, shape, "float32")
    a[1] = -0.0
    x = xp.asarray(a)
    compare("held", lambda: [xp.sum(x, axis=1), xp.var(x, axis=1), xp.argmin(x, axis=1), xp.any(x > 2, axis=1)])


@pytest.mark.parametrize("length", [12, 45])
def test_operands_of_every_kind(compare, rng, length):
    a = sample(rng, (2, 800, 2 * length), "float32")
    x, weights = xp.asarray(a), xp.asarray(sample(rng, length, "float64"))

    def program():
        terms = x[..., 1 : length + 1] * x[::-1, :, :1] + xp.roll(weights, 3) + xp.arange(length) + x[..., ::-2]
        centred = terms - xp.mean(terms, axis=2)[..., None]
        return [centred / xp.sqrt(xp.var(terms, axis=2, keepdims=True) + 1e-5) * weights]

    compare("held", program)


def test_one_row_that_ends_inside_a_vector(compare, rng):
    x = xp.asarray(sample(rng, 1027, "float32"))
    compare("held", lambda: [xp.sum(x), xp.argmax(x)])


@pytest.mark.parametrize("dtype", ["int8", "int64", "float64", "complex64"])
def test_other_dtypes_with_no_64_bit_types(compare, rng, dtype):
    x = xp.asarray(sample(rng, (1700, 10), dtype))
    with assuming(native_int64=False, native_float64=False, workgroup_bytes=16384):
        compare("held", lambda: [x - xp.sum(x, axis=1, keepdims=True), xp.max(x, axis=1), xp.prod(x, axis=1)])


@pytest.mark.parametrize("length", [2, 3, 4, 10, 16, 19, 28, 37, 100])
def test_distances(compare, rng, length):
    a, b = sample(rng, (231, 1, length), "float32"), sample(rng, (37, length), "float32")
    points, centres = xp.asarray(a), xp.asarray(b)
    (got,) = compare("pairs", lambda: [xp.sum((points - centres) ** 2, axis=2)])
    assert_close(got, ((a - b) ** 2).sum(2), rtol=1e-6)


def test_distances_in_many_dimensions(compare, rng):
    points, centres = (xp.asarray(sample(rng, (count, 101), "float32")) for count in (131, 37))
    compare("held", lambda: [xp.sum((points[:, None] - centres) ** 2, axis=2)])


def test_several_totals_of_pairs(compare, rng):
    points, centres = (xp.asarray(sample(rng, (count, 19), "float32")) for count in (50, 301))

    def program():
        gaps = points[::-1, None] - centres
        return [xp.var(gaps, axis=2), xp.argmax(gaps, axis=2), xp.all(gaps < 2, axis=2)]

    compare("pairs", program)
