"""NumPy's rules of copies, views, order and ownership."""

import gc

import numpy as np
import pytest

import greed_array as xp
from beside_numpy import calls, check

SOURCES = ["a", "a.T", "a[:, 0]", "a[::2]", "a[::-1]", "a[1:, None]", "cube.transpose(1, 2, 0)", "v"]
USES = calls("""
    x.ravel(); x.ravel("F"); x.ravel("K"); x.ravel("A"); x.flatten("K"); x.reshape(-1); x.reshape(-1, order="F")
    x.reshape(-1, 1, order="A"); x.copy(); x.copy("K"); x.copy("A"); x.copy("F"); xp.copy(x); xp.array(x)
    xp.asarray(x, order="F"); xp.ascontiguousarray(x); x.astype(x.dtype, "C", copy=False); x.astype(int, "K")
    xp.ones_like(x, order="K"); x.flat[:]; xp.ones_like(x, order="A", shape=(2, 3))
    xp.ones_like(x, order="K", shape=(2, 3, 2))
""")


@pytest.mark.uses_host
@pytest.mark.parametrize("use", USES)
def test_a_result_has_numpys_layout_and_is_a_view_when_numpys_is(use):
    for source in SOURCES:
        seen = "y.tolist(), y.flags.c_contiguous, y.flags['F'], y.ravel('K').tolist(), y.fill(9)"
        with xp.config(device="cpu"):
            assert check(f"(lambda y: ({seen}))((lambda x: {use})({source}))"), source


def test_ravel_of_a_column_is_a_copy():
    x = xp.ones((3, 3))
    column = x[:, 0].ravel()
    column *= 5
    assert float(x.sum()) == 9


@pytest.mark.parametrize(
    "view", calls("x[1:]; x.T; x.reshape(-1); x.ravel(); xp.flip(x); x.view(); x[1:][0]; x.diagonal()")
)
def test_the_base_of_a_view_is_its_source(view):
    x = xp.ones((2, 2)) + 1
    y = eval(view)
    assert (y.base is x, x.base, y.flags.owndata, x.flags.owndata, y.copy().base) == (True, None, False, True, None)
    del x
    gc.collect()
    assert (y.base.tolist(), y.base.base) == ([[2, 2], [2, 2]], None)


def test_setting_the_shape_changes_only_that_array():
    x = xp.asarray([1, 2, 3, 4])
    y = x.reshape(4)
    y.shape = 2, 2
    y[1, 0] = 9
    assert (x.shape, x.tolist()) == ((4,), [1, 2, 9, 4])


def test_flags():
    flags = xp.broadcast_to(xp.ones(3), (2, 3)).flags
    assert (flags.writeable, flags["WRITEABLE"], flags.forc) == (False, False, False)
    assert repr(xp.ones((2, 2)).flags) == repr(np.ones((2, 2)).flags)
    with pytest.raises(ValueError, match="share elements"):
        flags.writeable = True
    with pytest.raises(AttributeError):
        flags.aligned = False


def test_a_read_only_array_and_its_views_refuse_every_write(each_executor):
    x = xp.arange(4.0) * 2
    earlier = x[1:]
    x.flags.writeable = False
    for target in (x, x[1:], x.reshape(2, 2).T, xp.as_strided(earlier, writeable=False)):
        assert not target.flags.writeable
        for write in (lambda y: y.fill(1), lambda y: y.__iadd__(1), lambda y: y.put([0], 1), xp.ndarray.sort):
            with pytest.raises(ValueError, match="read-only"):
                write(target)
    earlier[0] = -1
    assert x.copy().flags.writeable
    x.flags.writeable = True
    x[0] = 5
    assert x.tolist() == [5, -1, 4, 6]


def test_cupys_ways_to_numpy():
    x, out = xp.asarray([[1, 2, 3], [4, 5, 6]]), np.empty((2, 3), np.int64)
    with xp.config(implicit_transfers="error"):
        assert x.get().tolist() == xp.asnumpy(x).tolist() == xp.asnumpy(x.tolist()).tolist() == x.tolist()
        assert x.get(order="F").flags.f_contiguous
        assert x.get(out=out) is out
    assert out.tolist() == x.tolist()
    assert (xp.get_array_module(1, x), xp.get_array_module(out)) == (xp, np)
    with pytest.raises(TypeError, match="int64"):
        x.get(out=np.empty((2, 3)))
