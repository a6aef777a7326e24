"""Reductions and writes that wait for company, when memory grows or runs out."""

import gc

import numpy as np
import pytest

import greed_array as xp
from support import counting

MIB = 1 << 20


@pytest.fixture
def held():
    """The bytes in use at the start."""
    xp.synchronize(xp.ones(1))
    gc.collect()
    xp.empty_cache()
    return xp.counters().bytes_in_use


def ones(nbytes):
    return xp.asarray(np.ones(nbytes // 4, "float32"))


def test_a_reader_is_not_stored_ahead_of_waiting_writes(held):
    x = ones(80_000)
    for index in range(20_000):
        x[index] = 7
    element = x[5]
    np.asarray(x)
    assert float(element) == 7


def test_a_reduction_with_no_memory_spoils_only_its_result(held):
    x, small = ones(4 * MIB), xp.asarray([1])
    with xp.config(memory_limit=held + 6 * MIB):
        greatest = (x + 1).view(xp.int32).max()
        for _ in range(2):
            with pytest.raises(MemoryError):
                int(greatest)
        assert (small.tolist(), float(x.sum())) == ([1], MIB)


def test_element_writes_need_no_memory(held):
    x = ones(8000)
    with xp.config(memory_limit=xp.counters().bytes_in_use + 1024):
        for index in range(2000):
            x[index] = 2
        assert x.tolist() == [2] * 2000


def test_a_waiting_reduction_gives_up_its_operand(held):
    with xp.config(memory_limit=held + 6 * MIB):
        totals = [ones(4 * MIB).sum() for _ in range(3)]
        assert [float(each) for each in totals] == [MIB] * 3


@pytest.mark.parametrize("keep", [lambda x: (x * 2)[5], lambda x: (x[5], x.sum())], ids=["deferred", "reduced"])
def test_kept_elements_do_not_keep_their_arrays(held, keep):
    kept = [keep(ones(MIB)) for _ in range(40)]
    assert kept and xp.counters().bytes_in_use - held < 10 * MIB


def test_a_value_that_a_waiting_reduction_reads_is_stored_once():
    x = ones(80_000)
    with counting() as change:
        costly = xp.sin(x) * xp.exp(x) + xp.log(x)
        greatest = costly.max()
        xp.synchronize(costly, greatest)
    assert change.dispatches <= 3
