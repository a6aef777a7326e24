"""Threads and event loops."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import numpy as np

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
