"""Threads and event loops."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest

import greed_array as xp
from support import assert_same


def test_threads_share_arrays():
    base = xp.asarray(np.arange(20_000, dtype="int32"))
    shared, rows = base * 2, xp.zeros((4, 20_000), dtype=xp.int32)

    def work(index):
        for step in range(30):
            rows[index] += shared + index
            assert int(xp.max(shared + step)) == 39_998 + step
            assert np.asarray(xp.asarray(np.full(9, step + index)))[-1] == step + index

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert_same(rows, (30 * (2 * np.arange(20_000) + np.arange(4)[:, None])).astype("int32"))


def test_to_numpy_async_reads_the_values_at_the_call(each_executor):
    async def main():
        x = xp.asarray(np.arange(6.0).reshape(2, 3))
        reads = [xp.to_numpy_async(x.T), xp.to_numpy_async(x + 1)]
        x[...] = 0
        ran = []
        asyncio.get_running_loop().call_soon(ran.append, True)
        first = await reads[0]
        assert ran
        return first, await reads[1]

    transposed, shifted = asyncio.run(main())
    assert transposed.tolist() == [[0, 3], [1, 4], [2, 5]]
    assert shifted.tolist() == [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize("size", [1000, 9_000_000])
def test_a_copy_that_a_thread_reads_is_independent_of_its_source(size, eager_switching):
    x = xp.asarray(np.zeros(size, "float32"))
    with ThreadPoolExecutor(1) as saver:
        for step in range(3 if size > 1000 else 200):
            saved = saver.submit(x.copy().to_numpy)
            x += 1
            assert (saved.result() == step).all()


@pytest.mark.parametrize("use", [xp.sum, xp.cumulative_sum, xp.sort, lambda x: x[x > -1], lambda x: x @ x])
def test_a_kernel_in_a_thread_does_not_see_a_later_write(use, eager_switching):
    x = xp.asarray(np.zeros(100, "int32"))
    with ThreadPoolExecutor(1) as worker:
        for step in range(100):
            result = worker.submit(use, x + 0)
            x += 1
            assert int(xp.max(result.result())) == int(xp.max(use(xp.asarray(np.full(100, step, "int32")))))


@pytest.mark.uses_host
def test_no_write_or_read_is_lost_while_another_thread_moves_the_storage(eager_switching):
    on_gpu = xp.asarray(np.ones(20_000, "float32"))

    def work(table, row):
        if row % 3 == 2:
            assert float(xp.sum(table[row])) == 40_000
        table[row] = on_gpu if row == 6 else 1

    with xp.config(placement="auto"), ThreadPoolExecutor(4) as pool:
        for _ in range(40):
            table = xp.full((12, 20_000), 2.0)
            list(pool.map(work, [table] * 12, range(12)))
            assert_same(table, np.ones((12, 20_000), "float32"))


@pytest.mark.parametrize("other", ["mask", "slice", "positions", "reshaped"])
def test_threads_write_to_separate_parts_of_a_deferred_array(other, eager_switching):
    low, high = xp.asarray(np.arange(64) < 32), xp.asarray(np.arange(64) >= 32)
    positions, start = xp.arange(32, 64), Barrier(2)
    write = {
        "mask": lambda x: x.__setitem__(high, 1),
        "slice": lambda x: x[32:].fill(1),
        "positions": lambda x: x.put(positions, 1),
        "reshaped": lambda x: x.reshape(2, 32)[1].fill(1),
    }[other]

    def work(action, x):
        start.wait()
        action(x)

    with ThreadPoolExecutor(2) as pool:
        for _ in range(100):
            x = xp.zeros(64, dtype=xp.float32)
            list(pool.map(work, [lambda x: x.__setitem__(low, 1), write], [x, x]))
            assert_same(x, np.ones(64, "float32"))
