"""The pool, `memory_limit`, and allocations that fail."""

import gc
from functools import partialmethod

import numpy as np
import pytest

import greed_array as xp
from greed_array._gpu.residence import Residence
from greed_array._gpu.runtime.native import Connection
from support import assert_close, assert_same, counting


@pytest.fixture(autouse=True)
def _clean_start():
    xp.synchronize(xp.ones(1))
    gc.collect()
    xp.empty_cache()


def test_buffers_are_reused_and_released():
    before = xp.counters()
    x = xp.ones(1 << 20)
    for _ in range(50):
        x = x + 1
        xp.synchronize(x)
    during = xp.counters()
    assert during.bytes_in_use + during.bytes_pooled - before.bytes_in_use <= 2 * x.nbytes
    del x
    xp.empty_cache()
    assert xp.counters().bytes_in_use <= before.bytes_in_use
    assert xp.counters().bytes_pooled == 0


def test_pool_stays_bounded_as_sizes_change():
    in_use = xp.counters().bytes_in_use
    for size in range(4_000_000, 16_000_000, 400_000):
        xp.empty(size)
        assert xp.counters().bytes_pooled <= max(1 << 28, 2 * in_use + (1 << 27))


def test_memory_limit_gives_the_sizes_and_spares_existing_arrays():
    x = xp.asarray(np.arange(1 << 18, dtype="float32"))
    xp.empty_cache()
    limit = xp.counters().bytes_in_use + (3 << 20)
    with xp.config(memory_limit=limit):
        with pytest.raises(MemoryError, match=f"4,194,304 bytes.*memory_limit is {limit:,}"):
            xp.empty(1 << 20)
        # Pooled buffers of other sizes make way, and so does garbage in a cycle.
        for size in (1 << 19, 3 << 17, 5 << 17):
            cycle = [xp.empty(size)]
            cycle.append(cycle)
            del cycle
            assert xp.counters().bytes_in_use + xp.counters().bytes_pooled <= limit
    assert_same(x, np.arange(1 << 18, dtype="float32"))


def test_failed_allocation_is_tried_again(monkeypatch, caplog):
    create, failures = Connection.create_buffer, [MemoryError()]

    def fail_once(*arguments):
        if failures:
            raise failures.pop()
        return create(*arguments)

    monkeypatch.setattr(Connection, "create_buffer", fail_once)
    with caplog.at_level("INFO", "greed_array"):
        assert_same(xp.ones(1000), np.ones(1000, "float32"))
    assert "trying again" in caplog.text


def mixed_program(xp, data, made):
    """Yields after each step. `made` holds the arrays so far."""
    made["x"] = x = xp.asarray(data.copy())
    yield
    made["deferred"] = x * 2 + 1
    yield
    x[1:] = x[:-1]
    yield
    made["product"] = made["deferred"].T @ x
    yield
    x += xp.sum(x, axis=0)
    yield
    made["sorted"] = xp.sort(x, axis=0)
    yield
    x[xp.argmax(x, axis=0)] = 0
    yield
    made["selected"] = x[x > 0]
    yield
    made["totals"] = xp.cumulative_sum(x, axis=0)
    yield


def test_a_failure_at_each_allocation_leaves_earlier_arrays_right(rng, monkeypatch):
    data = rng.integers(-9, 9, (40, 12)).astype("float32")
    states, made = [{}], {}
    states += [{name: array.copy() for name, array in made.items()} for _ in mixed_program(np, data, made)]

    def run_failing_at(doomed):
        count, made, steps = 0, {}, 0

        def failing(allocate, *arguments):
            nonlocal count
            count += 1
            if count == doomed:
                raise MemoryError
            return allocate(*arguments)

        with monkeypatch.context() as patch:
            for name in ("empty", "_send"):
                patch.setattr(
                    Residence,
                    name,
                    partialmethod(lambda gpu, own, *rest: failing(own, gpu, *rest), getattr(Residence, name)),
                )
            try:
                for _ in mixed_program(xp, data, made):
                    steps += 1
            except MemoryError:
                pass
        for name, want in states[steps].items():
            assert_close(made[name], want)
        return count >= doomed

    doomed = 1
    while run_failing_at(doomed):
        doomed += 1
    assert doomed > 10


def test_a_loop_that_never_reads_stays_bounded():
    x = xp.zeros(1000)
    stream = x.device._gpu.runtime.stream
    with counting() as change:
        for _ in range(6000):
            x[1:] += 1
            assert stream.batch - stream._finished <= 96
    assert change.bytes_in_use + change.bytes_pooled < 1 << 16
    assert float(x[-1]) == 6000


def test_oversized_array_is_refused_at_once():
    for make in (xp.zeros, xp.empty, xp.arange, lambda n: xp.asarray(np.broadcast_to(np.int64(1), n))):
        with counting() as change, pytest.raises(MemoryError, match=r"takes [\d,]+ bytes.*[\d,]+ bytes.*Dask"):
            make(1 << 40)
        assert change.dispatches == 0


@pytest.mark.parametrize("count", [1, 65_470, 65_473, (1 << 22) + 1, (1 << 24) - 63, 4 * (1 << 24) + 5])
def test_transfers_in_pieces(count):
    data = np.resize(np.arange(251, dtype="uint8"), count)
    x = xp.asarray(data)
    assert np.array_equal(np.asarray(x), data)
    assert np.array_equal(np.asarray(x[3:]), data[3:])


def test_a_loop_of_large_rounds_reuses_nothing_stale():
    """Rounds that repeat are encoded ahead. They must still see new values, and let go of their buffers."""
    x = xp.asarray(np.zeros(17_000_000, "int32"))
    for count in range(1, 8):
        assert int(xp.max(x)) == count - 1
        x += 1
        xp.synchronize()
    encode_ahead = x.device._gpu.runtime.stream.encode_ahead
    assert encode_ahead._encoded
    xp.empty_cache()
    assert not encode_ahead._encoded


@pytest.mark.uses_host
def test_copies_of_host_operands_give_way_to_new_arrays():
    on_gpu = xp.asarray(np.ones(100_000, "float32"))
    xp.empty_cache()
    held = xp.counters().bytes_in_use
    with xp.config(placement="auto", memory_limit=held + 2_000_000):
        on_host = [xp.ones(100_000) for _ in range(12)]
        assert [float(xp.sum(each * on_gpu)) for each in on_host] == [100_000] * 12
    xp.empty_cache()
    assert xp.counters().bytes_in_use == held


@pytest.mark.parametrize("limit", [None, 3_000_000])
def test_small_results_do_not_keep_each_step_of_a_loop_alive(limit):
    xp.empty_cache()
    held = xp.counters().bytes_in_use
    with xp.config(memory_limit=limit and held + limit):
        state, probes = xp.asarray(np.zeros((300, 300), "float32")), []
        for _ in range(60):
            state = state + 1
            probes += [state[5, 5], state[::10, ::10].copy()]
        assert xp.counters().bytes_in_use - held < 10 * state.nbytes
    assert [float(each) for each in probes[::2]] == list(range(1, 61))
