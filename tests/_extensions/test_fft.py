"""`xp.fft` against SciPy's transforms in a wider precision."""

import numpy as np
import pytest
import scipy.fft
import scipy.signal

import greed_array as xp
from greed_array._gpu.kernels.fft import machine, tables, transforms
from support import FLOATS, assert_close, assert_same, counting, host, sample

FROM_REAL = ("rfft", "ihfft", "rfftn")
NORMS = ("backward", "ortho", "forward")


def signal_for(rng, name, shape, precision="float32"):
    return sample(rng, shape, precision if name in FROM_REAL else np.result_type(precision, "complex64"))


def check(name, x, ours=None, **options):
    """Within 4 times the error of pocketfft, NumPy's and SciPy's library, when it works in the precision of `x`."""
    transform = getattr(scipy.fft, name)
    exact, theirs = transform(x.astype(np.result_type(x, np.longdouble)), **options), transform(x, **options)
    got = host(getattr(xp.fft, name)(xp.asarray(x) if ours is None else ours, **options))
    assert (got.shape, got.dtype) == (theirs.shape, theirs.dtype)
    # A short transform can be exact by luck, and a long double may be no wider than a double.
    allowed = 4 * max(np.linalg.norm(theirs - exact), np.finfo(x.dtype).eps / 2 * np.linalg.norm(exact))
    assert np.linalg.norm(got - exact) <= allowed, (name, x.shape, options)


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft"])
def test_every_short_length(rng, name):
    for n in range(1, 140):
        check(name, signal_for(rng, name, (3, n)), n=n)


# One pass at its longest, two and three passes, primes as stages, and Bluestein's in one pass and in several.
@pytest.mark.parametrize("n", [2048, 2187, 4096, 30030, 59 * 61, 2 * 509, 10007, 2 * 10007, 2 * 3**11])
@pytest.mark.parametrize("name", ["fft", "rfft", "irfft"])
def test_long_axes(rng, name, n):
    check(name, signal_for(rng, name, (2, n)), n=n)


@pytest.mark.parametrize("name", ["fft", "rfft", "irfft"])
def test_double_precision(rng, name):
    for n in (2, 60, 154, 2 * 97, 6000):
        check(name, signal_for(rng, name, (2, n), "float64"), n=n)


def test_the_butterflies_of_hardware_adapters(rng, monkeypatch):
    monkeypatch.setattr(machine, "FEW_RADICES", machine.RADICES)
    for n in (6, 7, 8, 9, 36, 49, 64, 81, 7 * 8 * 9, 2 * 3 * 5 * 7 * 8 * 9 * 11):
        check("fft", signal_for(rng, "fft", (3, n)))


@pytest.mark.parametrize(
    ("name", "shape", "options", "precision"),
    [
        ("rfft", (67, 4096), {}, "float32"),
        ("irfft", (4099, 65), {}, "float32"),
        ("ifft", (2, 360, 367), {"axis": 1}, "float32"),
        ("fft", (131071,), {}, "float32"),
        ("fft", (270000,), {}, "float32"),
        ("fft", (1025, 256), {}, "float64"),
    ],
)
def test_large_jobs(rng, name, shape, options, precision):
    check(name, signal_for(rng, name, shape, precision), **options)


@pytest.mark.parametrize(
    ("name", "shape", "options"),
    [
        # One stage, with points regrouped on the way in and out.
        ("fft", (301, 7), {}),
        ("rfft", (301, 12), {}),
        ("irfft", (301, 7), {}),
        # Coprime factors, a prime radix, and odd real lengths.
        ("ifft", (5, 700), {}),
        ("fft", (5, 3 * 19), {}),
        ("rfft", (5, 135), {}),
        ("irfft", (5, 68), {"n": 135}),
        # Lines across memory, cut and padded.
        ("fft", (3, 90, 21), {"axis": 1, "n": 75}),
        ("rfft", (77, 21), {"axis": 0, "n": 90}),
        ("irfft", (2, 40, 3), {"axis": 1, "n": 90}),
        # Bluestein's algorithm within a workgroup, alone and as one of two passes.
        ("fft", (9, 37), {}),
        ("rfft", (9, 2 * 41), {}),
        ("irfft", (42, 9), {"axis": 0}),
        ("ifft", (2, 37 * 300), {}),
        # Several passes, and Bluestein's algorithm over them.
        ("rfft", (2, 21000), {}),
        ("irfft", (3001, 2), {"axis": 0}),
        ("fft", (5503, 2), {"axis": 0}),
    ],
)
def test_kernels_for_a_fixed_length(rng, monkeypatch, name, shape, options):
    monkeypatch.setattr(machine, "MIN_FIXED_SIZE", 2)
    check(name, signal_for(rng, name, shape), **options)


@pytest.mark.parametrize("name", ["fft", "rfft"])
def test_a_fixed_length_in_any_layout(rng, monkeypatch, name):
    monkeypatch.setattr(machine, "MIN_FIXED_SIZE", 2)
    x = signal_for(rng, name, (12, 12))
    check(name, x.T, xp.asarray(x).T)
    check(name, x[::-1, ::-1], xp.asarray(x)[::-1, ::-1])


@pytest.mark.parametrize("name", ["fft", "rfft", "irfft"])
def test_every_axis_cut_and_padded(rng, name):
    for shape, axis in [((12, 5, 2), 0), ((3, 12, 7), 1), ((67, 3), 0), ((2, 2500, 5), 1), ((2, 300, 6), 2)]:
        x = signal_for(rng, name, shape)
        for n in (None, shape[axis] - 3, 2 * shape[axis], 2 * shape[axis] + 1):
            check(name, x, n=n, axis=axis)


@pytest.mark.parametrize("name", ["fft", "rfft", "irfft"])
def test_any_layout(each_executor, rng, name):
    x = signal_for(rng, name, (6, 10, 12))
    ours = xp.asarray(x)
    for key in (np.s_[..., ::-1], np.s_[:, ::2, 1:9], np.s_[::-1, 3, ::3], np.s_[..., 2:], np.s_[1, 1, 1:-1]):
        for axis in (0, -1):
            check(name, x[key], ours[key], axis=axis)
    check(name, x.T, xp.permute_dims(ours, (2, 1, 0)))
    check(name, x[0].T, ours[0].T)
    check(name, np.broadcast_to(x[0, :, :1], (10, 8)), xp.broadcast_to(ours[0, :, :1], (10, 8)))
    check(name, x + x, ours + ours)
    assert_same(ours, x)


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft", "fftn", "ifftn", "rfftn", "irfftn"])
def test_norms(each_executor, rng, name, norm):
    check(name, signal_for(rng, name, (3, 4, 10)), norm=norm)


@pytest.mark.parametrize("name", ["fftn", "ifftn", "rfftn", "irfftn"])
@pytest.mark.parametrize(
    "options", [{"axes": (2, 0)}, {"s": (3, 9), "axes": (-1, 1)}, {"s": (8, 4)}, {"s": (-1, 6), "axes": (0, 1)}]
)
def test_several_axes(each_executor, rng, name, options):
    check(name, signal_for(rng, name, (4, 5, 6)), **options)


@pytest.mark.parametrize("name", ["fft", "ifft", "hfft", "irfft", "fftn", "irfftn"])
def test_real_input_is_promoted(each_executor, rng, name):
    check(name, sample(rng, (3, 10), "float32"))


def test_integers_and_lists_take_the_default_float(each_executor):
    assert_close(xp.fft.fft([1, 2, 3, 4]), [10, -2 + 2j, -2, -2 - 2j])
    assert xp.fft.rfft(xp.asarray([True, False])).dtype == xp.complex64
    with xp.config(default_float="float64"):
        assert xp.fft.rfft(xp.arange(4)).dtype == xp.complex128


@pytest.mark.parametrize("name", ["fft", "rfft", "irfft", "rfftn"])
def test_a_result_is_row_major_as_in_the_first_release(each_executor, rng, name):
    x = sample(rng, (4, 5, 6), "float32")
    got, want = getattr(xp.fft, name)(xp.asarray(x).transpose(2, 0, 1)), getattr(np.fft, name)(x.transpose(2, 0, 1))
    assert got.flags.c_contiguous
    assert_close(got, want, rtol=1e-4, atol=1e-5 * abs(want).max())


def test_no_axes_give_a_copy(each_executor):
    x = xp.asarray([1j, 2])
    y = xp.fft.fftn(x, axes=())
    x[0] = 0
    assert_same(y, np.array([1j, 2], "complex64"))


@pytest.mark.parametrize("n", [8, 15, 97, 194, 6000])
def test_the_ends_of_a_real_spectrum_are_real(rng, n):
    spectrum = host(xp.fft.rfft(sample(rng, n, "float32")))
    assert spectrum[0].imag == 0
    assert n % 2 or spectrum[-1].imag == 0


@pytest.mark.parametrize("n", [16, 45, 97])
@pytest.mark.parametrize("special", [np.nan, np.inf])
def test_a_special_value_stays_in_its_own_sequence(each_executor, rng, n, special):
    x = sample(rng, (3, n), "float32")
    x[1, 2] = special
    got = host(xp.fft.rfft(x))
    assert not np.isfinite(got[1]).any()
    np.testing.assert_allclose(got[::2], np.fft.rfft(x[::2]), atol=1e-4)


@pytest.mark.parametrize("name", ["fft", "rfft", "irfft"])
def test_empty_input(each_executor, name):
    transform, terms = getattr(xp.fft, name), 3 if name == "rfft" else 4
    assert transform(xp.ones((0, 4)), n=4).shape == (0, terms)
    assert_close(transform(xp.ones((2, 0)), n=4), np.zeros((2, terms)))


@pytest.mark.parametrize(("shape", "axis"), [((7, 97), 1), ((2, 97, 5), 1)])
def test_bluestein_in_pieces(rng, monkeypatch, shape, axis):
    monkeypatch.setattr(transforms, "MAX_PIECE_BYTES", 3 * 256 * 8)
    check("ifft", signal_for(rng, "ifft", shape), axis=axis)


def test_new_lengths_compile_nothing(rng):
    for n in (10, 97):
        check("fft", signal_for(rng, "fft", n))
    with counting() as change:
        for n in (11, 64, 101, 360, 1009, 5000, 65536):
            check("fft", signal_for(rng, "fft", n))
    assert change.pipelines_compiled == 0


@pytest.mark.parametrize(("bound", "value"), [("MAX_TABLE_BYTES", 100_000), ("MAX_TABLES", 2)])
def test_tables_are_bounded_and_can_be_released(rng, monkeypatch, bound, value):
    xp.empty_cache()
    before = xp.counters().bytes_in_use
    monkeypatch.setattr(tables, bound, value)
    for n in range(701, 760, 2):
        check("fft", signal_for(rng, "fft", n))
    assert 0 < xp.counters().bytes_in_use - before <= 100_000
    xp.empty_cache()
    assert xp.counters().bytes_in_use <= before


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", ["fftfreq", "rfftfreq"])
def test_frequencies(each_executor, name, dtype):
    for n in (1, 8, 9):
        assert_same(getattr(xp.fft, name)(n, d=0.3, dtype=dtype), getattr(np.fft, name)(n, 0.3).astype(dtype))
    assert getattr(xp.fft, name)(4).dtype == xp.float32


@pytest.mark.parametrize("axes", [None, 0, (-1,), (0, 1), ()])
@pytest.mark.parametrize("name", ["fftshift", "ifftshift"])
def test_shifts(each_executor, name, axes):
    x = np.arange(20, dtype="int32").reshape(4, 5)
    assert_same(getattr(xp.fft, name)(xp.asarray(x), axes=axes), getattr(np.fft, name)(x, axes) if axes != () else x)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: xp.fft.fft(x, n=0), ValueError, r"\(2, 3\)"),
        (lambda x: xp.fft.fft(x, n=2.0), TypeError, "integer"),
        (lambda x: xp.fft.fft(x, axis=2), IndexError, "axis 2"),
        (lambda x: xp.fft.fft(x[0, 0]), IndexError, "dimension 0"),
        (lambda x: xp.fft.fft(x, norm="unitary"), ValueError, "unitary"),
        (lambda x: xp.fft.fft(x, n=1 << 40), MemoryError, "shape"),
        (lambda x: xp.fft.irfft(x[:, :1]), ValueError, r"\(2, 1\)"),
        (lambda x: xp.fft.rfft(x * 1j), TypeError, "complex64"),
        (lambda x: xp.fft.fftn(x, s=(0, 3), axes=(0, 1)), ValueError, "data points"),
        (lambda x: xp.fft.fftn(x, s=(2,), axes=(0, 1)), ValueError, "different lengths"),
        (lambda x: xp.fft.rfftn(x, axes=()), IndexError, "one axis"),
        (lambda x: xp.fft.fftfreq(2.5), ValueError, "integer"),
        (lambda x: xp.fft.fftfreq(4, dtype=xp.int32), ValueError, "int32"),
    ],
)
def test_bad_input_is_refused_before_any_work(call, error, message):
    x = xp.asarray(np.ones((2, 3), "float32"))
    with counting() as change, pytest.raises(error, match=message):
        call(x)
    assert change.dispatches == 0


def test_scipy_convolves_on_the_device(rng):
    a, b = sample(rng, 5000, "float32"), sample(rng, 301, "float32")
    ours = xp.asarray(a), xp.asarray(b)
    with counting() as change:
        got = scipy.signal.fftconvolve(*ours)
    assert change.bytes_downloaded < 100
    assert_close(got, np.convolve(a, b), atol=1e-4)
