"""Manipulation functions against array-api-strict, and their views against NumPy."""

import array_api_strict as strict
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_strategies

import greed_array as xp
from support import assert_same, host

CALLS = {
    "concat": lambda xp, x: xp.concat([x, x[:, ::-1, :][:, :1, :], xp.astype(x, xp.int16)], axis=1),
    "concat flat": lambda xp, x: xp.concat([x, x.mT], axis=None),
    "stack": lambda xp, x: xp.stack([x, x * 2], axis=-2),
    "unstack": lambda xp, x: xp.stack(xp.unstack(x, axis=1)[::-1]) if x.shape[1] else x,
    "expand_dims": lambda xp, x: xp.expand_dims(x, axis=(0, -2)),
    "squeeze": lambda xp, x: xp.squeeze(x[None, ..., None], axis=(0, 4)),
    "flip": lambda xp, x: xp.flip(x, axis=(0, 2)),
    "moveaxis": lambda xp, x: xp.moveaxis(x, (0, 2), (1, 0)),
    "reshape": lambda xp, x: xp.reshape(x.mT, (x.size,)),
    "roll": lambda xp, x: xp.roll(x, (1, -7), axis=(0, 2)),
    "roll flat": lambda xp, x: xp.roll(x, 5),
    "tile": lambda xp, x: xp.tile(x, (2, 1, 3, 2)),
    "broadcast": lambda xp, x: xp.broadcast_arrays(x[:, :1, :], xp.ones((2, 1, 1, 1)))[0],
    "diff": lambda xp, x: xp.diff(x * x, n=2, prepend=x),
    "clip": lambda xp, x: xp.clip(x, 2, 9),
}


@pytest.mark.parametrize("name", CALLS)
def test_against_the_strict_namespace(each_executor, name):
    for shape in [(2, 3, 4), (3, 1, 2), (2, 3, 0)]:
        a = np.arange(np.prod(shape), dtype="int32").reshape(shape)
        assert_same(CALLS[name](xp, xp.asarray(a)), np.from_dlpack(CALLS[name](strict, strict.asarray(a))))


@pytest.mark.uses_host
@given(st.data())
def test_reshape_is_a_view_exactly_where_numpys_is(data):
    base = np.arange(2 * 6 * 4 * 3).reshape(2, 6, 4, 3)
    order = data.draw(st.permutations(range(4)))
    key = data.draw(numpy_strategies.basic_indices(base.transpose(order).shape, min_dims=1))
    a, x = base.transpose(order)[key], xp.permute_dims(xp.asarray(base, device="cpu"), order)[key]
    for first in (extent for extent in (1, 2, 3, 4, 6, 12) if a.size and a.size % extent == 0):
        assert_same(xp.reshape(x, (first, -1)), a.reshape(first, -1))
        if np.shares_memory(a.reshape(first, -1), base):
            assert host(xp.reshape(x, (first, -1), copy=False)).shape[0] == first
        else:
            with pytest.raises(ValueError, match="without a copy"):
                xp.reshape(x, (first, -1), copy=False)


@pytest.mark.parametrize(
    "action",
    [
        lambda x: xp.reshape(x, (4, -1)),
        lambda x: xp.concat([x, x.T]),
        lambda x: xp.stack([x, x[0]]),
        lambda x: xp.squeeze(x, axis=0),
        lambda x: xp.broadcast_to(x, (3, 3)),
        lambda x: xp.permute_dims(x, (0,)),
    ],
)
def test_errors_name_the_shape(action):
    with pytest.raises(ValueError, match=r"\(2, 3\)"):
        action(xp.ones((2, 3)))


def test_moveaxis_says_which_argument_is_out_of_bounds():
    with pytest.raises(np.exceptions.AxisError, match="destination: axis 2"):
        xp.moveaxis(xp.ones((1, 1)), 0, 2)


def test_diff_with_a_scalar_does_not_wrap_unsigned_data(each_executor):
    assert_same(xp.diff(xp.asarray([1, 2], dtype=xp.uint8), prepend=300), [-299, 1])


def test_tile_with_many_dimensions(each_executor):
    assert xp.tile(xp.ones((1,) * 39 + (2,)), (3,)).shape == (1,) * 39 + (6,)
