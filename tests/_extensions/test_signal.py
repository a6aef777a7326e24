"""`xp.signal` against SciPy's."""

import sys

import numpy as np
import pytest
import scipy.signal

import greed_array as xp
from greed_array._gpu.kernels.signal import polyphase, recursion
from support import assert_close, assert_same, counting, host, sample

MODES = ["full", "same", "valid"]


def check(name, *arguments, tolerance=2e-5, **options):
    """Every result, to within `tolerance` of its largest element."""
    wanted = getattr(scipy.signal, name)(*arguments, **options)
    ours = [xp.asarray(each) if isinstance(each, np.ndarray) else each for each in arguments]
    results = getattr(xp.signal, name)(*ours, **options)
    for got, want in zip(results, wanted, strict=True) if isinstance(wanted, tuple) else [(results, wanted)]:
        assert got.dtype.kind == want.dtype.kind
        assert_close(got, want, atol=tolerance * np.abs(want).max(initial=0))


def single(design):
    return np.asarray(design, "float32")


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("method", ["direct", "fft"])
@pytest.mark.parametrize("shapes", [((40,), (6,)), ((5,), (12,)), ((9, 8), (4, 1)), ((2, 3, 2), (5, 4, 6))])
def test_convolution_in_any_rank(each_executor, rng, shapes, method, mode):
    check("convolve", *(sample(rng, shape, "float32") for shape in shapes), mode, method)
    check("correlate", *(sample(rng, shape, "complex64") for shape in shapes), mode, method)


def test_integers_are_convolved_exactly(each_executor, rng):
    for top in (1000, 1 << 27):
        a, b = rng.integers(-top, top, (2, 300))
        assert_same(xp.signal.convolve(a, b), np.convolve(a, b))


def test_a_long_kernel_takes_transforms(rng):
    with xp.profile() as profile:
        check("convolve", sample(rng, 3000, "float32"), sample(rng, 500, "float32"))
    assert "fft/" in str(profile)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", ["convolve2d", "correlate2d"])
def test_boundaries_in_the_plane(each_executor, rng, name, mode):
    a, b = sample(rng, (7, 6), "float32"), sample(rng, (4, 3), "float32")
    for options in ({}, {"fillvalue": 2.5}, {"boundary": "wrap"}, {"boundary": "symm"}):
        check(name, a, b, mode, **options)
        check(name, b, a, mode, **options)


@pytest.mark.parametrize("mode", MODES)
def test_fftconvolve_broadcasts_the_other_axes(each_executor, rng, mode):
    check("fftconvolve", sample(rng, (3, 20, 1), "float32"), sample(rng, (1, 5, 4), "float32"), mode, axes=1)


@pytest.mark.parametrize(("shape", "axis"), [((1,), 0), ((9001,), 0), ((3, 301), 1), ((2, 301, 3), 1)])
def test_recursive_filters_with_their_states(each_executor, rng, shape, axis):
    x, (b, a) = sample(rng, shape, "float32"), single(scipy.signal.butter(2, 0.1))
    delays = (*shape[:axis], 2, *shape[axis + 1 :])
    check("lfilter", 2 * b, 2 * a, x, axis, sample(rng, delays, "float32"))
    sos = single(scipy.signal.cheby1(5, 1, 0.2, output="sos"))
    check("sosfilt", sos, x, axis, sample(rng, (3, *delays), "float32"))


def test_a_complex_filter(each_executor, rng):
    b, a = np.array([[1, 2j, 0.5], [1, -0.7 - 0.7j, 0]], "complex64")
    check("lfilter", b, a, sample(rng, 2000, "complex64"))


def test_a_long_cascade(each_executor, rng):
    check("sosfilt", single(scipy.signal.butter(17, 0.4, output="sos")), sample(rng, 700, "float32"))


@pytest.mark.parametrize("length", [10, 200])
@pytest.mark.parametrize(("zeros", "poles"), [(1, 1), (40, 1), (40, 3), (2, 300)])
def test_filters_of_high_order(each_executor, rng, zeros, poles, length):
    a = sample(rng, poles, "float32") / (4 * poles)
    a[0] = 1
    state = sample(rng, (max(zeros, poles) - 1, 1), "float32")
    check("lfilter", sample(rng, zeros, "float32"), a, sample(rng, (length, 2), "float32"), 0, state)


@pytest.mark.parametrize(
    ("design", "dtype"),
    [
        (scipy.signal.butter(8, 0.02), "float64"),
        (scipy.signal.butter(8, 0.02, "highpass"), "float64"),
        (scipy.signal.butter(2, 0.001), "float32"),
        (([1, 0, 0], [1, -2, 1]), "float32"),
    ],
)
def test_blocks_are_as_accurate_as_one_pass_for_a_touchy_filter(rng, design, dtype):
    (b, a), x = np.asarray(design, dtype), sample(rng, 20000, dtype) + 1
    exact = scipy.signal.lfilter(b.astype(np.longdouble), a, x)
    allowed = 4 * np.linalg.norm(scipy.signal.lfilter(b, a, x) - exact)
    if np.finfo(np.longdouble).eps == np.finfo(dtype).eps:
        allowed = 1e-4 * np.linalg.norm(exact)
    assert np.linalg.norm(host(xp.signal.lfilter(b, a, x)) - exact) <= allowed


def test_a_nan_spoils_only_what_follows_it(rng):
    x = sample(rng, (2, 5000), "float32")
    x[0, 1234] = np.nan
    b, a = single(scipy.signal.butter(2, 0.3))
    assert_close(xp.signal.lfilter(b, a, x), scipy.signal.lfilter(b, a, x), atol=1e-5)


def test_an_unstable_filter_stays_at_rest():
    x = np.zeros(5000, "float32")
    x[-40] = 1
    check("lfilter", single([1, 0, 0]), single([1, -2, 0]), x)


def test_a_filter_of_any_order_takes_several_dispatches(rng, monkeypatch):
    monkeypatch.setattr(recursion, "MAX_THREAD_TAPS", 64)
    check("lfilter", single([1]), single([1, *[0] * 50, -0.9]), sample(rng, 300, "float32"))


@pytest.mark.parametrize("options", [{}, {"padtype": "even", "padlen": 50}, {"padtype": "constant"}, {"padtype": None}])
def test_forwards_and_backwards(each_executor, rng, options):
    sos = single(scipy.signal.cheby1(5, 1, 0.2, output="sos"))
    check("sosfiltfilt", sos, sample(rng, (400, 2), "float32") + 3, 0, **options)


@pytest.mark.parametrize(("up", "down"), [(3, 1), (1, 4), (160, 147), (14, 6), (5, 5)])
def test_resampling(each_executor, rng, up, down):
    check("resample_poly", sample(rng, (2, 50, 3), "float32"), up, down, axis=1)
    check("resample_poly", sample(rng, 3, "float32"), up, down, window=sample(rng, 8, "float32"))


@pytest.mark.parametrize(
    "padtype",
    [
        "mean",
        "median",
        "minimum",
        "maximum",
        "edge",
        "wrap",
        "symmetric",
        "reflect",
        "antireflect",
        "antisymmetric",
        "line",
        "smooth",
    ],
)
def test_resampling_past_the_ends(each_executor, rng, padtype):
    check("resample_poly", sample(rng, (9, 2), "float32"), 2, 3, padtype=padtype)


def test_a_long_resampling_filter_takes_several_dispatches(rng, monkeypatch):
    monkeypatch.setattr(polyphase, "MAX_THREAD_TAPS", 16)
    check("resample_poly", sample(rng, 100, "float32"), 2, 5, cval=1.5)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"fs": 8.0, "nperseg": 33, "noverlap": 7, "nfft": 45, "scaling": "spectrum"},
        {"window": "hamming", "nperseg": 50, "detrend": "linear", "return_onesided": False},
        {"window": np.bartlett(20), "nperseg": 20, "detrend": lambda segments: segments - 1},
    ],
)
@pytest.mark.parametrize("name", ["welch", "spectrogram", "stft"])
def test_spectra(each_executor, rng, name, options):
    check(name, sample(rng, (700, 2), "float32"), axis=0, **options)


@pytest.mark.parametrize("length", [256, 900, 1100])
def test_the_median_of_segments(each_executor, rng, length):
    check("welch", sample(rng, length, "complex64"), average="median")


@pytest.mark.parametrize("mode", ["complex", "magnitude", "angle", "phase"])
def test_the_modes_of_a_spectrogram(each_executor, rng, mode):
    x = sample(rng, 100, "complex64")
    check("spectrogram", x, nperseg=16, mode=mode, return_onesided=False, tolerance=1e-4)


@pytest.mark.parametrize("boundary", ["zeros", "even", "odd", "constant", None])
def test_the_boundaries_of_a_short_time_transform(each_executor, rng, boundary):
    check("stft", sample(rng, 101, "float32"), nperseg=16, boundary=boundary, padded=boundary != "odd")


@pytest.mark.parametrize(
    "options", [{}, {"nperseg": 21, "noverlap": 17, "scaling": "psd"}, {"nperseg": 16, "nfft": 25}]
)
def test_the_inverse_short_time_transform(each_executor, rng, options):
    spectra = scipy.signal.stft(sample(rng, (2, 600), "float32"), **options)[2]
    check("istft", spectra, **options)
    check("istft", spectra.T, time_axis=0, freq_axis=1, **options)


def test_windows_that_leave_gaps_are_reported():
    with pytest.warns(UserWarning, match="NOLA"):
        xp.signal.istft(xp.ones((9, 4)), noverlap=0)


def test_defaults_need_no_scipy(rng, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.signal", None)
    x = sample(rng, 600, "float32")
    assert xp.signal.welch(x)[1].shape == xp.signal.spectrogram(x)[2].shape[:1] == (129,)
    with pytest.raises(ImportError, match="'hamming' needs SciPy"):
        xp.signal.welch(x, window="hamming")


def test_nothing_is_downloaded(rng):
    x, sos = xp.asarray(sample(rng, 600, "float32")), single(scipy.signal.cheby1(5, 1, 0.2, output="sos"))
    with counting() as change:
        xp.synchronize(xp.signal.welch(xp.signal.resample_poly(xp.signal.sosfiltfilt(sos, x), 2, 3))[1])
    assert change.bytes_downloaded == 0


def test_precision_follows_the_signal_and_the_coefficients(each_executor):
    x = xp.ones(300, dtype=xp.float32)
    assert xp.signal.lfilter(single([1]), single([1, 0.5, 0]), x).dtype == xp.float32
    assert xp.signal.lfilter([1], [1, 0.5], x).dtype == xp.float64
    assert xp.signal.welch(x)[1].dtype == xp.signal.resample_poly(x, 2, 1).dtype == xp.float32


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: xp.signal.convolve(x, x[0]), "dimensionality"),
        (lambda x: xp.signal.convolve(x, x.T, "valid"), "at least as large"),
        (lambda x: xp.signal.convolve(x, x, method="fast"), "'fast'"),
        (lambda x: xp.signal.convolve2d(x, x, boundary="edge"), "'edge'"),
        (lambda x: xp.signal.fftconvolve(x, x.T, axes=0), "incompatible"),
        (lambda x: xp.signal.lfilter([1], [0, 1], x), "first coefficient"),
        (lambda x: xp.signal.lfilter([1], [1, 1], x, zi=x), "zi"),
        (lambda x: xp.signal.sosfilt([[1, 0, 0, 2, 0, 0]], x), "all ones"),
        (lambda x: xp.signal.sosfiltfilt(single([[1, 0, 0, 1, 0, 0]]), x), "padlen"),
        (lambda x: xp.signal.resample_poly(x, 1.5, 1), "up must"),
        (lambda x: xp.signal.welch(x, nperseg=2, noverlap=2), "noverlap"),
        (lambda x: xp.signal.stft(x, window=np.ones(4)), "longer"),
    ],
)
def test_bad_input_is_refused_before_any_work(call, message):
    x = xp.asarray(np.ones((2, 3), "float32"))
    with counting() as change, pytest.raises(ValueError, match=message):
        call(x)
    assert change.dispatches == 0


@pytest.mark.parametrize("name", ["sosfilt", "sosfiltfilt"])
def test_sections_in_fortran_order(each_executor, rng, name):
    sos, x = single(scipy.signal.butter(4, 0.2, output="sos")), single(rng.random(200))
    assert_close(getattr(xp.signal, name)(np.asfortranarray(sos), x), getattr(scipy.signal, name)(sos, x), atol=2e-5)
