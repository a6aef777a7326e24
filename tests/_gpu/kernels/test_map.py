"""A long elementwise job is shared out among dispatches, and keeps its bits."""

from contextlib import suppress

import numpy as np
import pytest

import greed_array as xp
from greed_array._gpu.codegen import watchdog
from greed_array._gpu.runtime import stream
from support import assert_same, counting, host

SIZE = 20_003


def in_place(x):
    y = xp.asarray(x, copy=True)
    y[1:, ::2] = xp.exp(y[1:, ::2]) * 3
    return y


PROGRAMS = {
    "vectors": lambda x: xp.exp(x),
    "elements": lambda x: xp.sin(x) ** 3 + xp.tanh(x),
    "packed": lambda x: xp.exp(x) > 1,
    "transposed": lambda x: xp.exp(x.T) + x,
    "in place": in_place,
    "summed": lambda x: xp.sum(xp.exp(x), axis=0),
    "summed through a view": lambda x: xp.sum(xp.exp(x).T[1:], axis=0),
    "scanned": lambda x: xp.cumulative_sum(xp.exp(x), axis=1),
}


@pytest.fixture
def forget():
    def clear():
        watchdog.elements_at_once.cache_clear()
        xp.empty_cache()

    yield clear
    clear()


@pytest.mark.parametrize("name", PROGRAMS)
def test_parts_give_the_bits_of_the_whole(rng, monkeypatch, forget, name):
    x = xp.asarray(rng.standard_normal((301, 301), np.float32))
    with counting() as whole:
        wanted = host(PROGRAMS[name](x))
    monkeypatch.setattr(watchdog, "WORK_AT_ONCE", 200_000)
    forget()
    with counting() as parts:
        assert_same(PROGRAMS[name](x), wanted)
    assert parts.dispatches >= whole.dispatches + 5


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "complex128"])
@pytest.mark.parametrize("shape", [(45, 50, 3), (33, 2, 3, 70), (40, 5, 2, 2), (70, 31), (37, 141)], ids=str)
def test_operands_in_every_order_of_axes(rng, shape, dtype):
    def rotated(by):
        order = np.roll(range(len(shape)), by)
        stored = rng.integers(0, 9, [shape[axis] for axis in order]).astype(dtype)
        return stored.transpose(np.argsort(order)), xp.permute_dims(xp.asarray(stored), np.argsort(order).tolist())

    for first, second in [(1, 0), (-1, 1)]:
        (a, x), (b, y) = rotated(first), rotated(second)
        assert_same(x * y + x, a * b + a)


@pytest.mark.skipif(not stream.__file__.endswith(".py"), reason="a compiled class cannot be patched")
@pytest.mark.parametrize("work", [5000, 70_000], ids=["each is long", "together they are"])
def test_ctrl_c_in_a_later_statement_cuts_no_update_short(monkeypatch, forget, work):
    x, y = xp.asarray(np.zeros(SIZE, "float32")), xp.asarray(np.zeros(SIZE, "float32"))
    monkeypatch.setattr(watchdog, "WORK_AT_ONCE", work)
    forget()
    x += 1
    y += 2
    dispatch = stream.Stream.dispatch

    def interrupted(*arguments):
        dispatch(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(stream.Stream, "dispatch", interrupted)
        xp.synchronize()
    assert_same(x, np.full(SIZE, 1, "float32"))
    assert_same(y, np.full(SIZE, 2, "float32"))
