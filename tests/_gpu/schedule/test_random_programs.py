"""Seeded programs of views, writes and arithmetic give NumPy's bits, however they are fused and placed."""

import operator
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import greed_array as xp
from greed_array._core.device import Crossover
from greed_array._gpu.schedule import scheduler
from support import assert_same, host

ARITHMETIC = [operator.add, operator.sub, operator.mul]
IN_PLACE = [operator.iadd, operator.isub, operator.imul]


def window(choose, extent, length):
    """A slice of `length` elements of an axis, with any step that fits."""
    step = choose.choice([s for s in (1, 1, 2, 3) if (length - 1) * s < extent])
    start = choose.randrange(extent - (length - 1) * step)
    stop = start + (length - 1) * step
    return slice(start, stop + 1, step) if choose.random() < 0.7 else slice(stop, start - 1 if start else None, -step)


def view(choose, x, shape):
    """Some view of `x` in `shape`, or None if it is too small."""
    if choose.random() < 0.3:
        x = x.T
    if x.shape == shape and choose.random() < 0.7:
        return x
    if all(have >= want for have, want in zip(x.shape, shape)):
        return x[tuple(window(choose, have, want) for have, want in zip(x.shape, shape))]
    return None


def rearranged(choose, namespace, a, b):
    """Some roll, join or reshape of arrays of one shape."""
    axis, kind = choose.randrange(2), choose.randrange(4)
    if kind == 0:
        return namespace.roll(a, (choose.randint(-9, 9), choose.randint(0, 2)), axis=(axis, 1 - axis))
    if kind == 1:
        return namespace.concat([a, b, a + 1][: choose.randint(2, 3)], axis=axis)[:16, :16]
    if kind == 2:
        return namespace.reshape(namespace.stack([a, b], axis=axis), (2 * a.shape[0], -1))[-16:] - 1
    return namespace.reshape(a * 2, a.shape[::-1]).copy()


def run(namespace, seed, dtype, steps=40, read=repr):
    """The arrays that a program leaves. Its choices depend only on the seed and on shapes."""
    choose = random.Random(seed)
    data = np.random.default_rng(seed).uniform(1, 9, (3, 16, 16)).astype(dtype)
    arrays = [namespace.asarray(each.copy()) for each in (data[0], data[1], data[2, :5, :7])]
    for _ in range(steps):
        first = choose.choice(arrays)
        shape = first.shape if choose.random() < 0.5 else tuple(choose.randint(1, extent) for extent in first.shape)
        target = view(choose, first, shape)
        other = view(choose, choose.choice(arrays), (1, shape[1]) if choose.random() < 0.2 else shape)
        if target is None:
            continue
        if other is None:
            other = choose.randint(1, 5)
        action = choose.randrange(13)
        if action < 3:
            arrays.append(choose.choice(ARITHMETIC)(target, other))
        elif action == 3:
            arrays.append(target)
        elif action == 4:
            choose.choice(IN_PLACE)(target, other)
        elif action == 5:
            target[...] = other
        elif action == 6:
            target[...] = namespace.where(target > other, target - 1, other)
            arrays.append(target * 2)
            arrays[-1][arrays[-1] > other] = 3
        elif action == 7:
            arrays.append((target + 1) * other)
            target[...] = arrays[-1]
        elif action == 8:
            arrays.append(rearranged(choose, namespace, target, target - other))
        elif action == 9:
            axis = choose.randrange(2)
            lowered = target - namespace.min(target, axis=axis, keepdims=True)
            arrays.append(lowered + namespace.max(lowered, axis=axis, keepdims=True))
        elif action == 10:
            source = choose.choice([first, arrays[0], None])
            for index in range(choose.randint(1, 9)):
                element = index if source is None else source[index % source.shape[0], 0]
                target[choose.randrange(shape[0]), choose.randrange(shape[1])] = element
        elif action == 11 and namespace is xp:
            xp.synchronize(*arrays[-3:])
        elif action == 12:
            read(target)
        if len(arrays) > 7:
            del arrays[choose.randrange(3, len(arrays))]
    return arrays


def check(seed, wanted_read=repr, read=repr):
    dtype = ["float32", "int16", "float64", "uint8"][seed % 4]
    with np.errstate(all="ignore"):
        wanted = run(np, seed, dtype, read=wanted_read)
    for got, want in zip(run(xp, seed, dtype, read=read), wanted, strict=True):
        assert_same(got, want)


@pytest.fixture
def as_if_large(monkeypatch):
    """Gives small arrays the treatment of large ones."""
    monkeypatch.setattr(scheduler, "_ALWAYS_INLINE", 8)
    monkeypatch.setattr(scheduler, "_WORTH_EXCHANGING_BYTES", 256)


@pytest.mark.parametrize("seed", range(6, 14))
def test_with_every_pattern_of_fusion(seed, as_if_large):
    check(seed)


@pytest.mark.parametrize("seed", range(6, 10))
def test_with_reads_on_a_second_thread(seed, as_if_large, eager_switching):
    """Each read is of a deferred copy, so it must show the array as it was, whatever is written meanwhile."""
    wanted, reads = [], []
    with ThreadPoolExecutor(1) as reader:
        check(seed, lambda x: wanted.append(x.copy()), lambda x: reads.append(reader.submit(host, x.copy())))
    for got, want in zip(reads, wanted, strict=True):
        np.testing.assert_array_equal(got.result(), want)


@pytest.mark.parametrize("fusion", ["on", "off"])
@pytest.mark.parametrize("seed", range(6))
def test_on_the_gpu(seed, fusion):
    with xp.config(fusion=fusion):
        check(seed)


@pytest.mark.uses_host
@pytest.mark.parametrize("seed", range(4))
def test_crossing_between_host_and_gpu(seed, monkeypatch):
    monkeypatch.setattr(xp.__array_namespace_info__().default_device(), "_crossover", Crossover(elements=100, work=30))
    with xp.config(placement="auto"):
        check(seed)


@pytest.mark.uses_host
def test_on_the_host():
    with xp.config(device="cpu"):
        for seed in range(100):
            check(seed)


@pytest.mark.parametrize("seed", range(4, 8))
def test_in_pieces(seed, as_if_large):
    with xp.config(largest_piece=192):
        check(seed)
