"""Batches that are submitted while later ones are recorded. Without the compiled build, the same must hold."""

import numpy as np
import pytest

import greed_array as xp
from support import assert_same, counting


@pytest.mark.parametrize("features", ["none", "immediates"])
def test_uploads_into_recycled_buffers_do_not_overtake_earlier_batches(features):
    with xp.config(disable_features=features):
        total = xp.asarray(np.zeros(300, "int32"))
        for step in range(200):
            term = xp.asarray(np.full(300, step, "int32"))
            for scale in range(1, 2 + step % 7):
                total += term * scale
    wanted = sum(step * scale for step in range(200) for scale in range(1, 2 + step % 7))
    assert_same(total, np.full(300, wanted, "int32"))


@pytest.mark.parametrize("length", [1, 2, 3, 4, 47, 48, 49, 300])
def test_each_read_sees_every_dispatch_before_it(length):
    x = xp.asarray(np.zeros(8, "int32"))
    for count in range(1, 12):
        for _ in range(length):
            x += 1
        assert int(x[7]) == count * length


def test_small_uploads_in_a_loop_share_submits_and_keep_their_order():
    x, rows = xp.asarray(np.zeros((3, 300), "int32")), np.arange(64 * 300, dtype="int32").reshape(64, 300)
    with counting() as change:
        for row in rows:
            x *= 3
            x += xp.asarray(row)
    wanted = np.zeros((3, 300), "int32")
    for row in rows:
        wanted = wanted * 3 + row
    assert_same(x, wanted)
    assert change.submits < len(rows)
