"""The standard's functions, their other names and their methods, called with NumPy's arguments."""

import pytest

import greed_array as xp
from beside_numpy import calls, check, check_all
from support import DTYPES, FLOATS, INTEGERS

EVERY_DTYPE = calls("""
    xp.sum(a, 1); xp.sum(a, (0, 1), None, None, True); xp.sum(a, 0, where=mask, initial=1)
    xp.sum(a, 0, out=wide[0].astype(complex)); xp.prod(a, 1, where=mask); xp.max(a, 0, initial=1)
    xp.amin(a, 1, None, True); xp.max(a, where=mask, initial=0); xp.any(a, 0, where=mask); xp.all(a, 1, None, True)
    xp.mean(a, 0); xp.mean(a, 0, where=mask); xp.mean(a, 1, complex); xp.var(a, 1, ddof=1); xp.std(a, 1, where=mask)
    xp.var(a, 0, mean=xp.mean(a, 0, keepdims=True)); xp.argmax(a, 1); xp.argmin(a, 1, k[: len(a)])
    xp.count_nonzero(a, 0); xp.cumsum(a); xp.cumprod(a, 1); xp.cumsum(a, 0, complex); xp.diff(a, 2, 0)
    xp.diff(a, 1, 1, b[:, :1]); xp.where(a); xp.trace(cube, 1, 2, 1); xp.diagonal(cube, -1, 1, 2); xp.dot(a, v)
    xp.dot(a, 2); xp.dot(a.T, cube); xp.dot(v, v); xp.tensordot(a, b, [[0], [0]]); xp.tensordot(a, v, 1)
    xp.matmul(a, v, dtype=complex); xp.vecdot(a, b, keepdims=True); xp.ravel(a); xp.ravel(cube, "F")
    xp.ravel(cube.T, "A"); xp.ravel(cube.transpose(1, 2, 0), "K"); xp.reshape(a, (5, -1), "F")
    xp.reshape(a.T, -1, order="a"); xp.flip(a, 1); xp.roll(a, 2, 1); xp.tile(A=v, reps=2); xp.repeat(a, k, 1)
    xp.take(a, k * 3 - 4, 1, mode="wrap"); xp.tril(v, 1); xp.take(a, k * 3 - 4, 1, None, "clip")
    xp.take(v, [1, 2], out=v[:2]); xp.compress([1, 0, 1], a, 1); xp.triu(a, -1); xp.choose(k % 3, [a, b, v])
    xp.choose(k - 1, cube[:, :1, 0], mode="wrap"); xp.choose(k, [v, v[::-1]], mode="clip"); xp.put(b, [0, 7, -1], v[:2])
    xp.put(a, k * 9, 1, "wrap"); xp.put(v, k[:2], v); xp.concatenate((a, b), 1); xp.concatenate([a, v], None)
    xp.concatenate([a, b], dtype=complex); xp.concat([v[:2], v[2:]], 0, v)
    xp.stack([a, b], 1, dtype=bool, casting="unsafe"); xp.array(a, ndmin=3); xp.array([v, v], complex)
    xp.ascontiguousarray(a.T); xp.asfortranarray(cube); xp.copy(a.T); xp.zeros_like(a, int, "F")
    xp.ones_like(a, shape=3); xp.full_like(a, v); xp.meshgrid(v, k, sparse=True); xp.squeeze(a[:, :1])
    a.sum(0, None, None, True); a.prod(1); a.max(1); a.min(0, initial=0); a.mean(1); a.std(1, ddof=1); a.var(1)
    a.any(1); a.all(); a.cumsum(1); a.cumprod(); a.argmax(1); a.argmin(1); a.argsort(None, "stable"); a.sort(0)
    a.trace(); a.dot(v); a.take(k, 1); a.repeat(2, 0); a.compress([0, 1], 1); a.nonzero(); a.flatten("F")
    a.swapaxes(0, 1); a.put([3], [1]); a.astype(complex, "F").flags.f_contiguous; a.T.tobytes("A")
    a.partition(2) or a.sort(); k.choose([a, b, v, 1]); xp.take_along_axis(a, a.argpartition(2)[:, 2:3], 1)
    a.flat[3:12:2]; a.T.flat[7]; list(a.T.flat); a.flat[k]; a.flat.__setitem__(slice(None, None, 6), 1)
    a.T.flat.__setitem__([1, 5, 2], v[:2]); setattr(a, "flat", v[:3]); a.T.flat.__setitem__(-2, 1); len(a.flat)
    a.flat.copy(); setattr(v, "shape", (1, -1)); setattr(a, "shape", -1)
""")
NUMBERS = calls("""
    xp.round(a * 7, -1); xp.around(a, 1); a.round(); xp.clip(a, a_min=1, a_max=2); xp.clip(a, 1, 2, b); a.clip(max=b)
    xp.clip(a, 1, 2, out=b, where=mask); xp.mean(a, 1, "int32"); xp.linspace(v, 9, 4, axis=1)
    xp.linspace(v[0], 3, 5, False, True)
""")
MATRICES = calls("""
    xp.linalg.norm(a); xp.linalg.norm(a, 1, 1); xp.linalg.norm(cube, "nuc", (2, 1), True); xp.linalg.cond(a)
    xp.linalg.cond(a[:, :4], 1); xp.linalg.cond(cube[:, :3] * 0, "fro"); xp.linalg.svd(a, False, False)
    xp.linalg.svd(a[:, :4], compute_uv=False, hermitian=True); xp.linalg.eigvalsh(a[:, :4], "U")
    abs(xp.linalg.qr(a, "r")); xp.linalg.eigh(a[:, :4], UPLO="u")[0]; xp.linalg.matrix_rank(a, 2.1)
    xp.linalg.matrix_rank(v); xp.linalg.pinv(a, 0.3); xp.linalg.tensorinv(a[:, :4].reshape(2, 2, 4))
    xp.linalg.tensorsolve(a[:, :4].reshape(2, 4, 2), v[:4], axes=(0, 2)); xp.linalg.multi_dot([v, a.T, b, a.T])
    xp.linalg.solve(a=a[:, :4], b=v[:4]); xp.linalg.matrix_power(a=a[:, :4], n=2); xp.fft.fft(a, 4, 0, "ortho")
    xp.fft.fft2(cube); xp.fft.ifft2(a, (2, 3)); xp.fft.rfft2(a.real, None, (1, 0)); xp.fft.irfft2(a)
    xp.fft.ifft(a, out=b * 1j); xp.fft.fftshift(a, 1); xp.fft.fftn(a, norm=None)
""")
WITHOUT_OPERANDS = calls("""
    xp.zeros(3, xp.int32); xp.ones((2, 3), int, "F").strides; xp.full((2, 3), [1, 2, 3], float, "f").strides
    xp.empty((2, 3), "f4", "F").strides; xp.ndarray((2, 3), dtype=xp.double).shape; xp.eye(2, 3, 1, int, "F")
    xp.eye(N=2); xp.arange(1, 7, 2, float); xp.arange(stop=3); xp.linspace(0, 1); xp.linspace(0, 1, 3, False, True)
    xp.linspace(2, 3, 1, retstep=True); xp.linspace([0, 1], [[2], [5]], 3, dtype=int); xp.asarray([1, 2], float)
    xp.array([[1, 2]], order="F"); xp.asanyarray(3); xp.ascontiguousarray(3); xp.fft.fftfreq(4, 0.5)
    xp.can_cast("i4", "i2", "same_kind"); xp.finfo(xp.float32).nmant; xp.common_type(k, a); xp.min_scalar_type(k[0])
    xp.min_scalar_type(k); xp.issubdtype(a.dtype, xp.floating); xp.ravel(np.asfortranarray([[1, 2], [3, 4]]), "K")
    isinstance(a, xp.ndarray); isinstance(xp.add, xp.ufunc)
""")
MISTAKES = calls("""
    xp.sum(a, 2); xp.sum(a, 0, out=a); xp.sum(a, where=k); xp.sum(a, where=mask.T); xp.max(a, where=mask)
    xp.sum(a, out=[0]); xp.var(a, ddof=1, correction=1); xp.where(mask, a); xp.ravel(a, "Z"); xp.reshape(a, -1, "K")
    xp.zeros(2, order="K"); xp.reshape(a, (-1, -1)); xp.take(v, k, mode="bounce"); xp.choose(k, [a, b])
    xp.choose(k - 1, [a] * 4); xp.choose(a, [a]); xp.put(a, [20], 1); xp.put([1], [0], 1); xp.compress([1] * 6, v)
    xp.concatenate([a, b], dtype=int); xp.concatenate([a, b], out=a, dtype=float); xp.diagonal(v)
    xp.diagonal(a, 0, 1, 1); xp.asarray(a.T, order="C", copy=False); setattr(a.T, "shape", 20); setattr(a, "shape", 7)
    a.flat[20]; a.flags["NOPE"]; a.partition(5); a.partition(1, kind="x"); xp.linalg.eigh(a[:, :4], "X")
    xp.linalg.qr(a, "x"); xp.linalg.pinv(a, 1, rtol=1); xp.linalg.cond(a[:0]); xp.arange(); xp.linalg.norm(cube, 1)
    xp.linalg.tensorinv(a, 0); xp.linalg.tensorsolve(cube, v); xp.dot(a, a); xp.ndarray()
""")


@pytest.mark.uses_host
@pytest.mark.parametrize("call", EVERY_DTYPE)
def test_every_dtype_and_layout(call):
    check_all(call, DTYPES)


@pytest.mark.uses_host
@pytest.mark.parametrize("call", NUMBERS)
def test_real_numbers_in_every_layout(call):
    check_all(call, INTEGERS + FLOATS)


@pytest.mark.uses_host
@pytest.mark.parametrize("call", MATRICES)
def test_matrices(call):
    check_all(call, ["int64", "float64", "complex128"], ["dense", "strided"])


@pytest.mark.parametrize("call", EVERY_DTYPE + NUMBERS + MATRICES + WITHOUT_OPERANDS)
def test_on_the_gpu(call):
    assert check(call, "float32")


@pytest.mark.parametrize("call", MISTAKES)
def test_mistakes_raise_what_numpy_raises(each_executor, call):
    assert not check(call, "float32")


def test_matmul_says_in_numpys_words_that_batches_differ():
    with pytest.raises(ValueError, match="operands could not be broadcast together"):
        xp.ones((2, 1, 1)) @ xp.ones((3, 1, 1))
