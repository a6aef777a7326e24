"""What follows from an index that only the GPU could find out of range."""

import contextlib

import numpy as np
import pytest

import greed_array as xp
from support import assert_same


@pytest.fixture
def table():
    return xp.asarray([2, 2, 2])


def test_the_result_is_never_readable(table):
    good, bad = table[xp.asarray([1])], table[xp.asarray([7])]
    before = xp.cumulative_sum(bad + 1)
    with pytest.raises(IndexError, match="earlier indexing"):
        table.tolist()
    after, target = xp.sort(bad), xp.asarray([0, 0])
    target[1:] = bad
    for spoiled in (bad, bad[0], before, after, target, xp.concat([good, bad])):
        for read in (np.asarray, repr, lambda x: int(xp.sum(x)), lambda x: x[x > 0]):
            with pytest.raises(IndexError):
                read(spoiled)
    assert (good.tolist(), table.tolist()) == ([2], [2, 2, 2])
    target[...] = 5
    assert target.tolist() == [5, 5]


def test_numpy_cannot_swallow_it(table):
    with pytest.raises(IndexError):
        np.array([10, 20, 30])[table[xp.asarray([7])][0]]


def test_a_missed_write_is_reported_to_the_reader_of_its_array(table):
    other = xp.asarray([1])
    table[xp.asarray([0, 7])] = 5
    with contextlib.suppress(IndexError):
        other.tolist()
    with pytest.raises(IndexError, match="not written"):
        table.tolist()
    assert table.tolist() == [5, 2, 2]


def test_more_checks_than_there_are_words(table):
    index = xp.asarray([0])
    results = [table[xp.asarray([7]) if step == 3 else index] for step in range(1100)]
    with pytest.raises(IndexError):
        xp.synchronize()
    with pytest.raises(IndexError):
        results.pop(3).tolist()
    assert_same(xp.concat(results), np.full(1099, 2))


def test_sound_results_do_not_share_a_kernel_or_a_fate_with_spoiled_ones():
    x, y = xp.asarray(np.ones(20_000, "float32")), xp.asarray(np.ones(20_004, "float32"))
    bad = x[xp.asarray(np.full(20_000, 10**6))]
    total, spoiled_total = x.sum(), (x * bad).sum()
    plus, spoiled, head = x + 1, x * bad, y[:4] + 1
    x[:] = 0
    y[4:] = bad
    for each in (spoiled, spoiled_total):
        with pytest.raises(IndexError):
            each.tolist()
    assert (float(total), float(plus.min()), head.tolist()) == (20_000, 2, [2] * 4)
