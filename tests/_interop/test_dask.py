"""Our arrays as Dask's chunks, in one process and on a cluster."""

import math
import types

import dask
import dask.array as da
import numpy as np
import psutil
import pytest
from dask.base import tokenize
from dask.sizeof import sizeof
from distributed import Client, LocalCluster, futures_of, wait
from distributed.protocol import deserialize, serialize

import greed_array as xp
from greed_array._interop import dask_hooks, dask_workers
from greed_array.dask import assign_adapters
from support import assert_close, assert_same, counting, sample

EVERYDAY = {
    "standardise": lambda a: (a - a.mean(axis=0)) / a.std(axis=0),
    "product": lambda a: a.T @ np.exp(a),
    "rechunk": lambda a: a.rechunk((6, 8))[::-2] + np.ones(8),
}
MORE = {
    "nan statistics": lambda a: da.nanmean(da.where(a > 1, np.nan, a), axis=1) + da.nanvar(a) + a.max(),
    "cumsum": lambda a: a.cumsum(axis=0),
    "einsum": lambda a: da.einsum("ij,kj", a, a),
    "selection": lambda a: da.concatenate([a[[7, 1, 3]].ravel(), a[:, 0][a[:, 0] > 0], a.vindex[[1, 9], [3, 4]]]),
    "overlap": lambda a: a.map_overlap(lambda block: block + np.roll(block, 1, 0), depth=1, boundary="reflect"),
    "with NumPy chunks": lambda a: a + da.ones(a.shape, chunks=4),
    "tall svd": lambda a: da.linalg.svd(a.rechunk((6, 8)))[1],
    "fft": lambda a: da.fft.rfft(a.rechunk((4, 8))),
}


def check(rng, program):
    data = sample(rng, (12, 8), "float64")
    with xp.config(implicit_transfers="error"):
        got = program(da.from_array(xp.asarray(data), chunks=4)).compute()
    assert type(got) is xp.Array
    assert_close(got, program(da.from_array(data, chunks=4)).compute(), atol=1e-12)


@pytest.mark.parametrize("name", EVERYDAY)
def test_chunks_stay_on_the_gpu_under_the_threaded_scheduler(rng, name):
    with dask.config.set(scheduler="threads", num_workers=4):
        check(rng, EVERYDAY[name])


@pytest.mark.uses_host
@pytest.mark.parametrize("name", MORE)
def test_dasks_functions_reach_ours(rng, name):
    with xp.config(device="cpu"):
        check(rng, MORE[name])


def test_a_dask_array_wraps_ours_from_either_side():
    x, lazy = xp.asarray([1, 2]), da.arange(2, chunks=1)
    for result in [x + lazy, lazy + x, np.add(x, lazy)]:
        assert isinstance(result, da.Array)
        assert_same(result.compute(), [1, 3])


@pytest.mark.uses_host
def test_results_that_dask_gathers_on_the_host(rng):
    data = sample(rng, 40, "float64")
    with xp.config(device="cpu"):
        ours, theirs = da.from_array(xp.asarray(data), chunks=10), da.from_array(data, chunks=10)
        assert ours.argmax().compute() == data.argmax()
        with xp.config(implicit_transfers="error"):
            np.testing.assert_array_equal(ours.to_backend("numpy").compute(), data, strict=True)
        assert_close(da.percentile(ours, [10, 50]).compute(), da.percentile(theirs, [10, 50]).compute(), 1e-12)


def test_a_chunk_reports_its_size_and_serialises(rng):
    data = sample(rng, (300, 100), "int16")
    x = xp.asarray(data)
    assert data.nbytes <= sizeof(x) == sizeof(x + 1) < data.nbytes + 200
    assert_same(deserialize(*serialize(x.T)), data.T)


def test_a_token_follows_the_elements_without_reading_them_back(monkeypatch):
    monkeypatch.setattr(dask_hooks, "_PIECE", 1000)
    data = np.arange(2400, dtype=np.int32).reshape(40, 60)
    x, swapped = xp.asarray(data), data.copy()
    swapped[-1, -2:] = data[-1, :-3:-1]
    with counting() as change:
        assert tokenize(x) == tokenize(xp.asarray(data.T.copy()).T)
    assert change.bytes_downloaded < 100
    different = [x, xp.asarray(swapped), x.view(xp.uint32), xp.reshape(x, (60, 40)), x[:0], x[0, 0], x[0, 1]]
    assert len(set(map(tokenize, different))) == len(different)


def test_workers_take_turns_over_the_adapters_of_one_kind(monkeypatch):
    kinds = [("Vulkan", True), ("D3D12", True), ("Vulkan", True), ("Vulkan", False)]
    adapters = [types.SimpleNamespace(backend=backend, is_hardware=hardware) for backend, hardware in kinds]
    devices = [types.SimpleNamespace(index=index, _has_gpu=True) for index in range(len(kinds))]
    monkeypatch.setattr(dask_workers, "find_adapters", lambda: adapters)
    monkeypatch.setattr(dask_workers, "gpu_devices", lambda: devices)
    monkeypatch.setattr(dask_workers, "resolve_device", lambda _: devices[0])
    assert [dask_workers.device_for(rank).index for rank in range(4)] == [0, 2, 0, 2]


def local_cluster(**options):
    """On loopback, at free ports. The scheduler serves HTTP even with no dashboard."""
    network = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    # Stealing a task would move its chunk, through the host.
    with dask.config.set({"distributed.scheduler.work-stealing": False}):
        return LocalCluster(
            n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **network, **options
        )


def test_assign_adapters_refuses_workers_that_share_a_process_and_unknown_settings():
    with local_cluster(processes=False) as cluster, Client(cluster) as client:
        with pytest.raises(ValueError, match="processes=True"):
            assign_adapters(client)
        with pytest.raises(TypeError, match="unknown setting"):
            assign_adapters(client, placment="gpu")


def test_more_than_one_binding_on_two_workers_of_which_one_is_lost():
    limit = xp.empty(0).device._gpu.max_bytes
    columns, count = 1024, 10
    rows = math.ceil(limit / (9 * 4 * columns))

    # Nested, so that they travel by value: the workers cannot import this file.
    def block(block_id):
        return np.random.default_rng(block_id[0]).integers(-1000, 1000, (rows, columns), np.int32)

    def program(table):
        return (table * table - table).sum(axis=0, dtype=np.int32)

    def describe(chunk):
        return type(chunk).__module__, str(chunk.device)

    def counters():
        return xp.counters().bytes_in_use, xp.counters().bytes_downloaded, xp.counters().host_ops

    want = sum(program(block((index,))) for index in range(count))
    source = da.map_blocks(block, chunks=((rows,) * count, (columns,)), meta=np.empty((0, 0), np.int32))
    with local_cluster(memory_limit=0) as cluster, Client(cluster) as client:
        devices = assign_adapters(client, placement="gpu", implicit_transfers="error")
        table = source.map_blocks(xp.asarray).persist()
        chunks = futures_of(table)
        wait(chunks, timeout=300)
        found = client.gather(client.map(describe, chunks))
        assert {module for module, _ in found} == {"greed_array"}
        assert {device for _, device in found} == set(devices.values()) - {"cpu"}
        assert sum(in_use for in_use, _, _ in client.run(counters).values()) >= table.nbytes > limit

        assert_same(program(table).compute(), want)
        # Only partial sums have left the GPUs.
        assert all(downloaded < 1 << 20 and not host_ops for _, downloaded, host_ops in client.run(counters).values())

        lost = client.who_has(chunks)[chunks[0].key][0]
        nanny = next(each for each in cluster.workers.values() if each.worker_address == lost)
        psutil.Process(nanny.pid).kill()
        assert_same(client.compute(program(table)).result(timeout=300), want)

        client.wait_for_workers(2, timeout=300)
        defaults = client.run(lambda: str(xp.empty(0).device))
        assert lost not in defaults
        assert sorted(defaults.values()) == sorted(devices.values())


def test_a_rechunk_that_a_cluster_would_do_peer_to_peer():
    table = np.arange(64, dtype="float32").reshape(8, 8)
    with local_cluster(processes=False) as cluster, Client(cluster):
        columns = da.from_array(table, (2, 8)).map_blocks(xp.asarray).rechunk((8, 2), threshold=1)
        assert_same(columns.compute(), table)
