"""Ufuncs' options and methods, and those beyond the standard."""

import inspect
import pickle

import numpy as np
import pytest

import greed_array as xp
from beside_numpy import calls, check, check_all
from support import DTYPES, FLOATS, assert_same, counting, host, sample

NAMES = sorted(name for name, each in vars(xp).items() if isinstance(each, xp.ufunc))
BINARY = sorted(
    {getattr(xp, name).__name__ for name in NAMES if getattr(xp, name).nargs == 3 == getattr(xp, name).nin + 1}
)
OPTIONS = calls("""
    xp.add(a, b, a); xp.multiply(a, a, out=a); xp.add(v, 1, out=(b,)); xp.add(a, b, out=a, where=mask); xp.exp(a, a)
    xp.subtract(1, a, a); xp.add(a[1:], a[:-1], out=a[:-1]); xp.add(a, b, dtype=complex); xp.add(1, 0.1, out=wide)
    xp.add(a, 1.5, dtype=int, casting="unsafe"); xp.add(a, b, out=mask, casting="unsafe")
    xp.less(a, b, mask, dtype=bool); xp.abs(a * 1j, dtype=float); xp.sqrt(k, out=wide)
    xp.add(a.T, 1, order="F").flags.f_contiguous; xp.divmod(a, 2, a, b); xp.modf(a, out=(None, b)); xp.frexp(a, b)
    xp.ldexp(a, k, dtype=float); xp.ldexp(0.5, k); xp.multiply.outer(v, a); xp.logical_not(mask, mask)
    xp.divmod.outer(v, k + 1); xp.add(a, [0.1] * 5, dtype=float); xp.float_power(k, 2)
    xp.add.reduce(a, 1, None, None, True, 2, mask); xp.fmax.reduce(a, None, where=mask, initial=-1)
    xp.gcd.reduce(k * 6, initial=4); xp.subtract.reduce(a, 1, initial=3); xp.bitwise_and.reduce(k[:0])
    xp.hypot.reduce(cube, (0, 2), keepdims=True); xp.add.accumulate(a, 1, out=b); xp.maximum.accumulate(a.ravel())
    xp.divide.accumulate(v * v + 1); xp.subtract.accumulate(a); xp.add.reduceat(a, [0, 3, 1], 1)
    xp.subtract.reduceat(a, [0, 3, 1], 1); xp.add.at(v, k, v); xp.subtract.at(a, (k, k), 1); xp.negative.at(v, k)
    xp.pow.at(a, k, 2); xp.divide.at(a.T, (k, k), v * v + 1); xp.add.at(k, [0, 0], 1.5); xp.maximum.at(a, mask, 1)
    xp.add.identity; xp.maximum.identity; xp.divmod.nargs; repr(xp.add); xp.add.reduce(v[0])
""")
MISTAKES = calls("""
    xp.add(a, b, out=v); xp.add(a, b, k); xp.add(a); xp.add(a, b, a, out=a); xp.add(a, b, rows=1)
    xp.add(a, k, casting="no"); xp.add(a, b, dtype=int); xp.add(k, 1.5, dtype=int); xp.less(a, b, dtype=float)
    xp.add(a, b, a, where=k); xp.ldexp(a, b); xp.add(a, b, out=(a, b)); xp.modf(a, a, a, a); xp.exp.reduce(a)
    xp.exp.outer(a, a); xp.subtract.reduce(a, None); xp.fmax.reduce(a[:0]); xp.less.reduce(a)
    xp.add.accumulate(a, None); xp.add.accumulate(v[0]); xp.add.at(v, k); xp.exp.at(v, k, v); xp.add.at([1], [0], 1)
    xp.add.at(v, [5], 1); xp.divide.at(v, [5], 1); xp.add.at(v, k, a); xp.gcd(a, b); xp.add.reduceat(v, [5])
    xp.subtract.reduceat(v, [-1]); xp.add.reduceat(v, [[0]]); xp.cbrt(a * 1j); xp.add(a, b, order="X")
""")
# In these the standard, or our rule that integers become the default float, differs from NumPy.
DIFFERENT = {"reciprocal", "pow", "power", "floor_divide", "conj", "conjugate", "positive"}


def test_we_have_each_of_numpys_ufuncs_that_takes_numbers():
    theirs = {name for name, each in vars(np).items() if isinstance(each, np.ufunc) and not each.signature}
    assert theirs - set(NAMES) == {"isnat", "spacing"}


@pytest.mark.uses_host
@pytest.mark.parametrize("name", sorted(set(NAMES) - DIFFERENT - {"ldexp"}))
def test_calls_agree_with_numpy(name):
    check_all(f"xp.{name}({'a, b' if getattr(np, name).nin == 2 else 'a'})", DTYPES, ["strided", "empty"])


@pytest.mark.uses_host
@pytest.mark.parametrize("name", sorted(set(BINARY) - DIFFERENT - {"ldexp", "atan2"}))
def test_methods_agree_with_numpy(name):
    """NumPy's own reductions by atan2 are wrong on processors for which it has a vector loop."""
    for method in calls("reduce(a, 1); accumulate(a); reduceat(a, [1, 4, 0, 0], 1); outer(v, v); at(a, k, v)"):
        check_all(f"xp.{name}.{method}", ["bool", "int64", "uint64", "float64", "complex128"], ["strided"])


@pytest.mark.parametrize("call", OPTIONS)
def test_options_and_methods(each_executor, call):
    assert check(call, "float32")


@pytest.mark.parametrize("call", MISTAKES)
def test_mistakes_raise_what_numpy_raises(each_executor, call):
    assert not check(call, "float32")


def everywhere(rng, dtype, count=2000):
    """Floats of every size, subnormals aside, and the special ones."""
    limits = np.finfo(dtype)
    spread = np.ldexp(rng.uniform(-1, 1, count), rng.integers(limits.minexp + 30, limits.maxexp, count))
    special = [0, -0.0, 1, -1, np.inf, -np.inf, np.nan, limits.max, limits.tiny]
    return np.concatenate([special * 9, spread, rng.uniform(-120, 120, count)]).astype(dtype)


@pytest.mark.parametrize("dtype", FLOATS)
def test_exact_float_functions(each_executor, rng, dtype):
    a = everywhere(rng, dtype)
    b = np.concatenate([a[:9].repeat(9), rng.permutation(a[81:])])
    x, y, counts = xp.asarray(a), xp.asarray(b), rng.integers(-30, 30, a.size) ** 3
    with np.errstate(all="ignore"):
        for name in ("fabs", "rint", "modf", "frexp"):
            results = getattr(xp, name)(x), getattr(np, name)(a)
            for got, want in zip(*results) if name in ("modf", "frexp") else [results]:
                assert_same(got, want)
        for name in ("fmod", "heaviside"):
            assert_same(getattr(xp, name)(x, y), getattr(np, name)(a, b))
        for name in ("fmax", "fmin"):
            np.testing.assert_array_equal(host(getattr(xp, name)(x, y)), getattr(np, name)(a, b))
        assert_same(xp.ldexp(x, xp.asarray(counts)), np.ldexp(a, counts))
    whole = np.arange(-100, 101).astype(dtype)
    assert_same(xp.exp2(xp.asarray(whole)), np.ldexp(np.ones_like(whole), whole.astype(int)))
    if each_executor == "gpu":
        assert_same(xp.cbrt(xp.asarray(whole**3)), whole)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", ["cbrt", "exp2", "deg2rad", "rad2deg", "logaddexp2"])
def test_rounded_float_functions_are_within_4_ulp(rng, name, dtype):
    a = everywhere(rng, dtype)
    operands = [a, np.concatenate([a[:9].repeat(9), rng.permutation(a[81:])])][: getattr(np, name).nin]
    with np.errstate(all="ignore"):
        want = getattr(np, name)(*[each.astype(np.longdouble) for each in operands]).astype(dtype)
    got, limits = host(getattr(xp, name)(*map(xp.asarray, operands))), np.finfo(dtype)
    # A sum near 1 has a logarithm near 0, which is only as accurate as its terms.
    np.testing.assert_allclose(got, want, rtol=2 * limits.eps, atol=limits.eps if name == "logaddexp2" else limits.tiny)


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int32", "int64", "uint64"])
def test_integer_functions(rng, dtype):
    ends = np.array([0, 1, np.iinfo(dtype).min, np.iinfo(dtype).max, 12], dtype)
    a = np.concatenate([ends.repeat(5), sample(rng, 500, dtype)])
    b = np.concatenate([np.tile(ends, 5), sample(rng, 500, dtype) >> rng.integers(0, 7, 500).astype(dtype)])
    with np.errstate(all="ignore"):
        for name in ("gcd", "lcm", "fmod"):
            assert_same(getattr(xp, name)(xp.asarray(a), xp.asarray(b)), getattr(np, name)(a, b))
    assert_same(xp.bitwise_count(xp.asarray(a)), np.bitwise_count(a))


def test_complex_functions():
    assert check("xp.exp2(a), xp.rint(a), xp.fmax(a, b), xp.round(a * 1.234, 1)", "complex64")


def test_an_update_in_place_is_one_kernel():
    x = xp.asarray(np.arange(4, dtype=np.float32))
    with counting() as change:
        assert xp.multiply(x, x, x) is x
    assert (change.dispatches, x.tolist()) == (1, [0, 1, 4, 9])


def test_a_ufunc_is_known_by_its_name():
    assert pickle.loads(pickle.dumps(xp.arctan2)) is xp.atan2
    assert list(inspect.signature(xp.add).parameters) == ["x1", "x2", "out", "options"]
    assert xp.add.__doc__ != xp.subtract.__doc__
