"""In-place updates that share a kernel give the bits that NumPy gives one statement at a time."""

import operator
import random

import numpy as np
import pytest

import greed_array as xp
from greed_array._gpu.schedule import scheduler
from support import assert_same, counting

SIZE = 20_003


def tables(namespace, count, shape=(SIZE,), dtype="float32", seed=0):
    data = np.random.default_rng(seed).uniform(1, 9, (count, *shape)).astype(dtype)
    return [namespace.asarray(each.copy()) for each in data]


def adam(namespace, weights, gradient, first, second):
    first *= 0.9
    first += 0.1 * gradient
    second *= 0.999
    second += 0.001 * gradient * gradient
    return weights - 0.001 * first / (namespace.sqrt(second) + 1e-8)


def adam_in_place(namespace, weights, gradient, first, second):
    first *= 0.9
    first += 0.1 * gradient
    second *= 0.999
    second += 0.001 * gradient * gradient
    weights -= 0.001 * first / (namespace.sqrt(second) + 1e-8)
    return weights


@pytest.mark.parametrize("step", [adam, adam_in_place])
@pytest.mark.parametrize("shape", [(SIZE,), (131, 157)])
def test_an_optimiser_step_is_one_kernel(step, shape):
    ours, theirs = tables(xp, 4, shape), tables(np, 4, shape)
    for _ in range(2):
        with counting() as counted:
            result = step(xp, *ours)
            xp.synchronize(result)
        assert counted.dispatches == 1
        for got, want in zip([result, *ours], [step(np, *theirs), *theirs]):
            assert_same(got, want)


def test_a_loop_of_one_update_compiles_once():
    x, y = tables(xp, 2)
    x += y
    with counting() as counted:
        for _ in range(11):
            x += y
    assert (counted.dispatches, counted.pipelines_compiled) == (11, 0)


def test_synchronize_runs_a_waiting_update():
    (x,) = tables(xp, 1)
    x *= 3
    xp.synchronize()
    assert not x.device._gpu.scheduler.is_behind


def test_a_profile_holds_the_updates_of_its_block_alone():
    x, y = tables(xp, 2)
    x *= 3
    with xp.profile() as profile:
        y -= 1
    (row,) = [row for row in profile.rows if row.kind == "kernel"]
    assert "subtract" in row.name and "multiply" not in row.name


def test_a_bad_index_spoils_only_the_update_that_follows_from_it():
    x, y = tables(xp, 2)
    wanted = np.asarray(x) * 2
    gathered = y[xp.asarray(np.full(SIZE, SIZE))]
    x *= 2
    y += gathered
    with pytest.raises(IndexError):
        np.asarray(y)
    assert_same(x, wanted)


def run(namespace, seed, dtype):
    choose = random.Random(seed)
    shape = choose.choice([(13, 13), (171,), (14, 14)])
    arrays, kept = tables(namespace, 4, shape, dtype, seed), []
    operands = [
        lambda x: x,
        lambda x: x * 3,
        lambda x: x - choose.choice(arrays),
        lambda x: 2,
        lambda x: choose.choice([x[::-1], x.T, x[0], namespace.roll(x, 1), x[...] + 1]),
    ]
    for _ in range(24):
        target, other = choose.choice(arrays), choose.choice(operands)(choose.choice(arrays))
        action = choose.randrange(12)
        if action < 8:
            choose.choice([operator.iadd, operator.isub, operator.imul])(target, other)
        elif action == 8:
            operator.iadd(target[1:], 1)
        elif action == 9:
            kept.append(namespace.max(target))
        else:
            kept.append(target + other)
            if namespace is xp and action == 10:
                kept[-1][...]
        del other
    return arrays + kept


@pytest.mark.parametrize("seed", range(8))
def test_random_runs_of_updates(seed, monkeypatch):
    monkeypatch.setattr(scheduler, "_ALWAYS_INLINE", 8)
    dtype = ["float32", "int32", "float64", "int64"][seed % 4]
    with np.errstate(all="ignore"):
        wanted = run(np, seed, dtype)
    for fusion in ("on", "off"):
        with xp.config(fusion=fusion):
            for got, want in zip(run(xp, seed, dtype), wanted, strict=True):
                assert_same(got, want)


@pytest.mark.parametrize("clear", [operator.isub, operator.ixor])
@pytest.mark.parametrize("dtype", ["int32", "int64"])
def test_an_update_that_a_compiler_can_fold_comes_after_the_reads_before_it(clear, dtype):
    ours, theirs = tables(xp, 3, dtype=dtype), tables(np, 3, dtype=dtype)
    for x, y, z in (ours, theirs):
        x += y * z
        clear(y, y)
        z += x
    for got, want in zip(ours, theirs):
        assert_same(got, want)
