"""NumPy's functions, ufuncs and methods on our arrays. Each call is made on NumPy's arrays too, and compared."""

import collections
import types
import warnings

import numpy as np
import pytest
import scipy.special

import greed_array as xp
from support import assert_same, counting, host


def operands(convert):
    rng = np.random.default_rng(3)
    a, b = rng.standard_normal((2, 4, 5))
    arrays = {
        "a": a,
        "b": b,
        "v": rng.standard_normal(5),
        "cube": rng.standard_normal((2, 5, 3)),
        "square": a @ a.T + np.eye(4),
        "z": a + 1j * b,
        "n": rng.integers(-9, 10, (4, 5)),
        "small": np.array([-100, 0, 100], np.int8),
        "k": np.array([3, 0, 3, 1]),
        "mask": b > 0,
        "gaps": np.where(b > 0.5, np.nan, a),
    }
    return types.SimpleNamespace(**{name: convert(array) for name, array in arrays.items()})


def assert_alike(got, want):
    if isinstance(want, tuple | list):
        for own, theirs in zip(got, want, strict=True):
            assert_alike(own, theirs)
    elif isinstance(got, xp.Array):
        np.testing.assert_allclose(host(got), want, rtol=1e-12, atol=1e-13, strict=True)
    else:
        assert not isinstance(want, np.ndarray)
        assert got == want


def check(call):
    """The results are alike, and so are the operands afterwards."""
    own, theirs = operands(xp.asarray), operands(np.array)
    names = {"np": np, "special": scipy.special}
    assert_alike(eval(call, names | vars(own)), eval(call, names | vars(theirs)))
    assert_alike(list(vars(own).values()), list(vars(theirs).values()))


def calls(text):
    return [call.strip() for call in text.replace("\n", ";").split(";") if call.strip()]


# These run on both executors.
EVERYDAY = calls("""
    np.mean(a); np.float32(2) * a; np.ones(5) + a; np.sum(a, 0); np.concatenate([a, np.ones((1, 5))]); np.exp(a)
    np.add(a, b, out=a, where=mask); np.where(mask, a, 0); a.reshape(5, 4).T.max(axis=1); a.view(np.uint8)[:, 3::8]
    np.ones((2, 4)) @ a; np.copyto(a, 3, where=mask); a.item(7); z.imag; special.expit(a)
""")
# How the rest are mapped does not depend on the executor.
FUNCTIONS = calls("""
    np.sum(a, (0, 1), None, None, True); np.sum(n, where=mask, initial=5); np.sum(a, 0, out=v); np.sum(mask)
    np.sum(small, dtype=np.int8); np.prod(a, 1, where=mask); np.max(a, 1, initial=0.5); np.amin(a[:0], 0, initial=2)
    np.min(a, where=mask, initial=9); np.any(mask, 0); np.all(n, axis=1, where=mask); np.count_nonzero(n, 0)
    np.std(a, 1, ddof=1); np.var(a, correction=1, keepdims=True); np.var(z); np.mean(n, dtype=float); np.mean(n)
    np.average(a); np.average(a, 1, v); np.average(a, weights=b); np.ptp(n, axis=0); np.argmax(a); np.argmin(a, 1)
    np.cumsum(n); np.cumprod(a, 1); np.cumulative_sum(v, include_initial=True); np.diff(a, 2, 0); np.median(a, 0)
    np.nanmean(gaps, 0); np.nanstd(gaps, ddof=1); np.nanmax(gaps); np.quantile(a, [0.1, 0.5], 1); np.nan_to_num(gaps)
    np.clip(a, -0.5, None); np.clip(a, max=b); np.clip(n, -0.5, 2.5); np.clip(small, np.int64(200), 300)
    np.clip(np.arange(5), v, 3); np.clip(a, 0, 1, out=b); np.round(a, 2); np.around(a * 100, -1); np.round(n)
    np.where(mask); np.real(z); np.imag(a); np.isclose(a, b, atol=1); np.allclose(a, a); np.array_equal(a, b)
    np.reshape(a, (2, -1)); np.reshape(a, (5, 4), order="F"); np.ravel(a.T); np.ravel(a, "F"); np.transpose(cube)
    np.transpose(cube, (1, 0, 2)); np.swapaxes(cube, 0, 2); np.moveaxis(cube, 0, -1); np.rollaxis(cube, 2)
    np.squeeze(a[:1]); np.expand_dims(a, (0, 2)); np.broadcast_to(v, (2, 5)); np.broadcast_arrays(a, v)
    np.diagonal(cube, 1, 1, 2); np.trace(a, -1); np.diag(v, -2); np.diag(a); np.tril(a, 1); np.flip(a); np.flipud(a)
    np.fliplr(a); np.roll(a, 2, 1); np.tile(v, 2); np.repeat(a, k, 0); np.pad(a, 1, "edge"); np.pad(v, (1, 2))
    np.concatenate((a, n), None); np.concatenate([a, b], 1, dtype=np.float32); np.stack([a, b], -1); np.hstack([v, v])
    np.vstack([a, v]); np.dstack([a, b]); np.column_stack([k, a]); np.append(v, [1, 2]); np.append(a, b, 0)
    np.append(v, 3.5); np.atleast_1d(v[0]); np.atleast_2d(v, a); np.atleast_3d(v); np.split(a, 2); np.meshgrid(v, v)
    np.array_split(a, 3, axis=1); np.hsplit(a, [1, 3]); np.lib.stride_tricks.sliding_window_view(v, 3); np.unstack(a)
    np.zeros_like(n); np.ones_like(a, int, shape=(2,)); np.full_like(n, 2.5); np.empty_like(a, shape=(0, 2)); np.copy(a)
    np.asarray([1, 2], like=a); np.array([1.5], ndmin=2, like=a); np.arange(1, 7, 2, like=a); np.ones(3, like=a)
    np.eye(2, like=a); np.astype(a, np.int32); np.linspace(v[0], v[1]); np.linspace(v[0], 9, 4, endpoint=False)
    np.sort(a, None); np.sort(a, 0, kind="stable"); np.argsort(a); np.searchsorted(np.sort(v), a, "right")
    np.take(a, k); np.take(a, [1, 2], 1); np.take_along_axis(a, k[:, None], 1); np.put_along_axis(a, k[:, None], 9, 1)
    np.nonzero(n); np.flatnonzero(mask); np.argwhere(mask); np.argwhere(v[0]); np.compress([0, 1, 1], a, 0)
    np.unique(n); np.unique(k, True, True, True); np.unique(n, return_counts=True); np.unique(n, return_inverse=True)
    np.unique(gaps, equal_nan=False)
    np.isin(n, [1, 2], invert=True); np.bincount(k, minlength=6); np.unravel_index(k, (2, 2)); np.convolve(v, v, "same")
    np.dot(a, v); np.dot(a, cube); np.dot(2, a); np.inner(a, b); np.vdot(z, z); np.outer(a, v); np.tensordot(a, b)
    np.einsum("ij,kj", a, b, optimize=True); np.linalg.norm(a); np.linalg.norm(cube); np.linalg.norm(a, 1)
    np.linalg.norm(a, np.inf, 1, True); np.linalg.norm(cube, "nuc", (2, 1), True); np.linalg.solve(square, a)
    np.linalg.inv(square); np.linalg.slogdet(square); np.linalg.cholesky(square); np.linalg.eigvalsh(square)
    np.linalg.svd(a, compute_uv=False); abs(np.linalg.qr(a, "r")); np.linalg.pinv(a); np.linalg.matrix_rank(a)
    np.fft.rfft(a, 8, 0); np.fft.ifftn(z, norm="ortho"); np.fft.fftshift(a); np.shape(a); np.ndim(a); np.size(a, 1)
    np.result_type(small, 1, np.uint8); np.can_cast(n.dtype, float); np.iscomplexobj(z); np.common_type(a, z)
    np.shares_memory(a[::2], a[1::2]); np.shares_memory(a, a.T); np.may_share_memory(a, b); np.shares_memory(z, z.imag)
    np.may_share_memory(a[1:], a[:2]); np.shares_memory(a, np.ones(3))
""")
UFUNCS = calls("""
    np.arctan2(a, 2); np.power(n, 2); np.absolute(z); np.conjugate(z); np.invert(n); np.left_shift(n, 2)
    np.divmod(n, 4); np.fmax(gaps, b); np.fmin(b, gaps); np.rint(n); np.fabs(n); np.deg2rad(a); np.degrees(n)
    np.logical_and(a, n); np.less(np.ones(5), a); np.add(a, [1, 2, 3, 4, 5]); np.matmul(a, v); np.vecdot(a, b, axis=0)
    np.add(v, 1, out=a); np.multiply(a, b, a); np.add(small, small, dtype=np.int64); np.sqrt(k, out=a[:, 0])
    np.add(a, b, out=n, casting="unsafe"); np.divide(a, n, out=b, where=n != 0); np.greater(a, 0, out=mask)
    np.add.reduce(a); np.add.reduce(a, None); np.maximum.reduce(a, 1, keepdims=True); np.logical_or.reduce(mask, 1)
    np.add.reduce(n, 1, initial=3, where=mask); np.add.reduce(a, out=v); np.multiply.accumulate(a, 1)
    np.add.accumulate(small); np.subtract.outer(v, a); np.multiply.outer([1, 2], v); special.psi(abs(a)); special.erf(a)
    np.int64(3) - small; np.float64(0.5) < a; np.bool_(True) & mask; divmod(np.int64(50), k + 1); np.divide(n, 4)
    np.exp2(n)
""")
METHODS = calls("""
    a.sum(); a.sum(0, keepdims=True); a.prod(1); a.mean(axis=(0, 1)); a.std(ddof=1); a.var(0); a.min(); a.argmax(0)
    a.argmin(); mask.all(); mask.any(1); n.cumsum(); n.cumprod(0); a.argsort(0); np.sort(v).searchsorted(0); a.sort(0)
    a.take([1, 2], axis=1); a.repeat(2); a.compress([1, 0, 1], 0); n.nonzero(); a.ravel(); a.flatten("F"); a.T.flatten()
    a.reshape((2, 10)); a.reshape(-1); a.reshape(5, 4, order="F"); a.transpose(); cube.transpose(2, 0, 1)
    cube.transpose((1, 0, 2)); cube.swapaxes(0, 1); a[None].squeeze(0); a.diagonal(1); a.trace(); a.dot(v); a.round(1)
    a.clip(0); a.clip(max=0); a.copy(); a.copy().fill(1); a.flatten().fill(1); a.ravel().fill(1); a[1].fill(v[0])
    a.astype(int); a.astype("f4", casting="same_kind"); a.astype(float, copy=False) is a; z.conj(); a.conjugate()
    z.real; a.real; a.imag; setattr(z, "imag", v); setattr(z, "real", 0); z.real.fill(2); a.view().fill(0)
    a.view(np.int64); z.view(float); a[:, 1:].copy().view(complex); n.view(np.int16)[:, 1].fill(7); mask.view(np.uint8)
    a.itemsize; z.nbytes; a.T[::-2].strides; a.tolist(); a.T.tobytes(); a.tobytes("F"); a.item(1, -2); a.item(-1)
    v[:1].item(); round(a.sum(), 2); round(a.max()); len(a); list(a); 3 in k
""")
# We have no counterpart for these functions, or for these arguments.
ON_THE_HOST = calls("""
    np.spacing(a); np.spacing(a, out=b); np.emath.sqrt(a); special.wofz(z); np.linalg.qr(a, "raw"); np.var(n, dtype=int)
    np.sum(a, dtype=np.float16); a.sum(dtype=np.float16); a.mean(0, np.longdouble, v); np.add(a, np.float16(2))
    np.matmul(a, b, axes=[(1, 0), (0, 1), (0, 1)]); np.add(a, b, signature="dd->d"); a.dot(np.ones(5, np.float16))
    np.subtract.reduce(a, where=mask, initial=0); np.where(mask, "yes", "no").tolist()
""")


@pytest.fixture(autouse=True)
def _numpys_default_float():
    with xp.config(default_float="float64"):
        yield


@pytest.mark.parametrize("call", EVERYDAY)
def test_everyday_calls_stay_on_the_device(each_executor, call):
    with xp.config(implicit_transfers="error"):
        check(call)


@pytest.mark.uses_host
@pytest.mark.parametrize("call", FUNCTIONS + UFUNCS + METHODS)
def test_calls_reach_our_functions(call):
    with xp.config(device="cpu", implicit_transfers="error"):
        check(call)


@pytest.mark.uses_host
@pytest.mark.parametrize("call", ON_THE_HOST)
def test_implicit_transfers_decides_on_what_we_lack(call):
    with xp.config(device="cpu"):
        check(call)
        with xp.config(implicit_transfers="error"), pytest.raises(TypeError, match="which greed_array lacks"):
            check(call)


@pytest.mark.parametrize(
    "call", calls("""a.sum(axis="x"); np.sum(a, axis="x"); np.invert(a); np.take(a, a); np.add(a, b, out=n)""")
)
def test_a_mistake_downloads_nothing(call):
    own = operands(xp.asarray)
    with counting() as change, pytest.raises(TypeError) as caught:
        eval(call, {"np": np} | vars(own))
    assert (caught.type, change.bytes_downloaded) == (TypeError, 0)


def test_our_own_functions_refuse_what_we_lack():
    with pytest.raises(xp.UnsupportedError, match="float16"):
        xp.sum(xp.ones(2), dtype=np.float16)


def test_numpy_scalars_and_reductions_move_no_data():
    x = xp.asarray(np.arange(6, dtype=np.float32))
    with counting() as change:
        result = np.mean(np.float32(2) * x)
    assert (change.bytes_uploaded, change.bytes_downloaded) == (0, 0)
    assert_same(result, np.float32(5))


@pytest.mark.uses_host
def test_work_done_by_numpy_is_counted_and_its_result_comes_back():
    x = xp.asarray([8.0, 27.0])
    with counting() as change:
        result = np.spacing(x)
    assert (change.host_ops, change.bytes_downloaded, result.device) == (1, 16, x.device)


@pytest.mark.uses_host
def test_numpy_takes_our_arrays_in_any_container():
    x = xp.asarray([1, 2])
    assert_same(np.concatenate(collections.deque([x, x]), casting="no"), [1, 2, 1, 2])


def test_a_write_to_numpys_copy_is_not_silently_lost():
    with pytest.raises(ValueError, match="read-only"):
        np.apply_along_axis(lambda row: row.fill(0), 0, xp.ones((2, 2)))


@pytest.mark.uses_host
def test_a_numpy_array_as_the_output_stays_one():
    total = same = np.ones(2)
    total += xp.asarray([1.0, 2.0])
    assert total is same
    assert np.sum(xp.ones((3, 2)), axis=0, out=np.empty(2)).tolist() == [3, 3]
    assert total.tolist() == [2, 3]


@pytest.mark.uses_host
@pytest.mark.parametrize(
    "call",
    calls("""
        np.add(a, b, out=n); np.add(a, b, out=v); np.sum(a, 2); np.sum(a, 0, out=a); np.max(a, where=mask)
        np.average(v, weights=0 * v); np.concatenate([a, v]); np.invert(a); a.astype(int, casting="safe"); a.sum(rows=1)
        a.T.view(np.float32); a.view(complex); a.item(); a.item(20); a.fill(v); a.reshape(); round(a); np.diag(cube)
        setattr(a, "imag", 1); np.copyto(small, 300); np.copyto(n, a)
    """),
)
def test_mistakes_raise_what_numpy_raises(call):
    with pytest.raises((TypeError, ValueError, IndexError, ArithmeticError)) as theirs:
        eval(call, {"np": np} | vars(operands(np.array)))
    kind = next(each for each in theirs.type.__mro__ if each.__module__ == "builtins")
    with xp.config(device="cpu"), pytest.raises(kind):
        eval(call, {"np": np} | vars(operands(xp.asarray)))


def test_asarray_gives_a_writable_copy(each_executor):
    x = xp.asarray([[1, 2], [3, 4]]).T
    copy = np.asarray(x)
    copy[0] = 0
    assert (type(copy), copy.tolist(), x.tolist()) == (np.ndarray, [[0, 0], [2, 4]], [[1, 3], [2, 4]])
    assert np.asarray(x, np.float16).dtype == np.float16
    assert np.array([x[0], x[1]]).tolist() == x.tolist()
    assert np.array([x[0, 0], x[1, 1]]).tolist() == [1, 4]
    with pytest.raises(ValueError, match="cannot share"):
        np.asarray(x, copy=False)


@pytest.mark.uses_host
@pytest.mark.parametrize(
    "convert", [np.asarray, np.from_dlpack, np.spacing, np.emath.sqrt, lambda x: x.sum(dtype="f2")]
)
def test_an_implicit_transfer_warns_at_the_callers_line_or_raises_before_it_starts(convert):
    x = xp.asarray([1.0, 2.0])
    with xp.config(implicit_transfers="warn"), warnings.catch_warnings(record=True, action="always") as caught:
        convert(x)
    assert [(each.category, each.filename) for each in caught] == [(RuntimeWarning, __file__)]
    with counting() as change, xp.config(implicit_transfers="error"), pytest.raises(TypeError, match="from_dlpack"):
        convert(x)
    assert change.bytes_downloaded == 0


def test_explicit_reads_are_always_allowed():
    x = xp.asarray([1.5])
    with xp.config(implicit_transfers="error"):
        assert (float(x[0]), x.tolist(), str(x), host(x)[0], x.to_device("cpu").item()) == (
            1.5,
            [1.5],
            "[1.5]",
            1.5,
            1.5,
        )


def test_a_container_of_arrays_is_asked_instead():
    class Container:
        def __array_ufunc__(self, ufunc, method, *inputs, **kwargs):
            return ufunc.__name__

        def __array_function__(self, function, types, args, kwargs):
            return function.__name__

    x = xp.ones(2)
    assert (np.add(x, Container()), np.concatenate([x, Container()])) == ("add", "concatenate")


def test_a_weighted_average_of_small_integers_does_not_wrap():
    x = xp.asarray([200, 100], dtype=xp.uint8)
    assert float(np.average(x, weights=x)) == pytest.approx(500 / 3)
