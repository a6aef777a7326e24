"""Evaluates a call once with `xp` as NumPy and once as greed_array, and compares results, errors and operands."""

import warnings

import numpy as np
import pytest

import greed_array as xp
from support import host

# How each operand is laid out. All but "empty" keep its shape and values.
LAYOUTS = {
    "dense": lambda module, x: module.asarray(x.copy()),
    "strided": lambda module, x: module.asarray(np.flip(x).repeat(2, -1).T.copy()).T[..., ::2][
        (slice(None, None, -1),) * x.ndim
    ],
    "empty": lambda module, x: module.asarray(x[:0].copy()),
}


def calls(text):
    return [call.strip() for call in text.replace("\n", ";").split(";") if call.strip()]


def operands(module, dtype, layout):
    """`a`, `b`, `v` and `cube` have the dtype, and small whole or half values, so that most results are exact."""
    rng, kind = np.random.default_rng(7), np.dtype(dtype).kind

    def numbers(*shape):
        whole = rng.integers(0 if kind in "bu" else -4, 2 if kind == "b" else 5, shape)
        return (
            whole / 2 + (0.5j * rng.integers(-2, 3, shape) if kind == "c" else 0) if kind in "fc" else whole
        ).astype(dtype)

    varied = {"a": numbers(4, 5), "b": numbers(4, 5), "cube": numbers(3, 4, 3), "mask": rng.random((4, 5)) < 0.6}
    fixed = {"v": numbers(5), "k": np.array([3, 0, 3, 1, 3]), "wide": rng.standard_normal((4, 5))}
    made = {name: LAYOUTS[layout](module, x) for name, x in varied.items()}
    return made | {name: LAYOUTS["strided" if layout == "strided" else "dense"](module, x) for name, x in fixed.items()}


def assert_alike(got, want, widened):
    if isinstance(want, tuple | list):
        for own, theirs in zip(got, want, strict=True):
            assert_alike(own, theirs, widened)
    elif isinstance(got, xp.Array):
        want = np.asarray(want)
        # NumPy makes float16 or float32 of narrow integers, and widens float32 that meets wide ones.
        assert got.dtype == want.dtype or (widened and got.dtype.kind == want.dtype.kind and got.dtype.kind in "fc")
        assert got.shape == want.shape
        if want.dtype.kind in "fc":
            tolerance = 64 * float(max(np.finfo(got.dtype).eps, np.finfo(want.dtype).eps))
            np.testing.assert_allclose(host(got), want, rtol=tolerance, atol=tolerance)
        else:
            np.testing.assert_array_equal(host(got), want)
    else:
        np.testing.assert_equal(got, want)


def check(call, dtype="float64", layout="dense"):
    """Where NumPy raises, we raise the same built-in kind of exception. Returns whether there was a result."""
    theirs, own = (operands(module, dtype, layout) for module in (np, xp))
    try:
        with warnings.catch_warnings(action="ignore"):
            want = eval(call, {"xp": np, "np": np} | theirs)
    except (TypeError, ValueError, LookupError, ArithmeticError, AttributeError) as error:
        kind = next(each for each in type(error).__mro__ if each.__module__ == "builtins")
        with xp.config(default_float="float64"), pytest.raises(kind):
            eval(call, {"xp": xp, "np": np} | own)
            xp.synchronize()
        return False
    with xp.config(default_float="float64", implicit_transfers="error"):
        got = eval(call, {"xp": xp, "np": np} | own)
    assert_alike(got, want, widened=np.dtype(dtype).name not in ("float64", "complex128"))
    assert_alike(list(own.values()), list(theirs.values()), widened=False)
    return True


def check_all(call, dtypes, layouts=LAYOUTS):
    """`check` on the `cpu` device, for each dtype and layout."""
    for dtype in dtypes:
        for layout in layouts:
            try:
                with xp.config(device="cpu"):
                    check(call, dtype, layout)
            except BaseException as error:
                error.add_note(f"{call} for {layout} {dtype}")
                raise
