"""Where arrays live and operations run under placement="auto"."""

import dataclasses
import json

import numpy as np
import pytest

import greed_array as xp
from greed_array._core.device import Crossover
from greed_array._core.placement import runs_on_host
from greed_array._gpu.runtime.native import Connection
from greed_array._ops import calibration, devices
from support import assert_close, assert_same, counting

pytestmark = pytest.mark.uses_host


@pytest.fixture(autouse=True)
def device(monkeypatch):
    device = xp.__array_namespace_info__().default_device()
    xp.synchronize(xp.ones(1))
    monkeypatch.setattr(device, "_crossover", Crossover(elements=1000, work=4000))
    with xp.config(placement="auto"):
        yield device


def test_small_work_stays_on_the_host(device):
    with counting() as change:
        x = xp.arange(10.0)
        assert float(xp.sum(x * x) + x @ x) == 570
    assert (change.dispatches, change.bytes_uploaded, change.bytes_downloaded) == (0, 0, 0)
    assert change.host_ops > 0
    assert x.device == device


def test_large_work_runs_on_the_gpu_even_from_small_operands():
    column = xp.arange(100.0)[:, None]
    with counting() as change:
        assert float(xp.sum(column * column.T)) == pytest.approx(4950**2)
    assert change.host_ops == 0


def test_a_gpu_value_moves_the_storage_that_it_is_written_to():
    x = xp.zeros(4)
    view = x[1:]
    x[2] = xp.sum(xp.ones(5000))
    with counting() as change:
        assert_same(view + 1, np.float32([1, 5001, 1]))
    assert change.host_ops == 0


def test_a_write_on_the_host_reaches_later_kernels_only():
    row, large = xp.zeros(10), xp.ones((500, 10))
    before = large + row
    row[:] = 1
    assert (float(xp.sum(before)), float(xp.sum(large + row))) == (5000, 10_000)


def test_a_long_chain_of_middling_arrays_moves_to_the_gpu():
    for size, host_ops in [(100, range(100, 101)), (1000, range(1, 12))]:
        x = xp.zeros(size)
        with counting() as change:
            for _ in range(100):
                x = x + 1
        assert change.host_ops in host_ops
        assert_same(x, np.full(size, 100, "float32"))


def test_a_repeated_chain_moves_at_one_step_until_its_input_draws_it_over():
    x, steps_on_the_host = xp.zeros(900), set()
    for _ in range(12):
        with counting() as change:
            y = x
            for _ in range(40):
                y = y + 1
        steps_on_the_host.add(change.host_ops)
    assert len(steps_on_the_host) == 2 and 0 in steps_on_the_host


def relax(x, y, rounds):
    for _ in range(rounds):
        y[1:-1] = 0.25 * (x[:-2] + x[1:-1] + x[1:-1] + x[2:])
        x, y = y, x
    return x


@pytest.mark.parametrize(("size", "moves"), [(900, True), (40, False)])
def test_a_loop_of_writes_in_place_moves_if_it_is_worth_it(size, moves):
    data = np.arange(size, dtype="float32") % 7
    with counting() as change:
        result = relax(xp.asarray(data), xp.asarray(data), 40)
    assert (change.host_ops < 30, change.dispatches > 0) == (moves, moves)
    assert_same(result, relax(data.copy(), data.copy(), 40))


def test_a_loop_that_stops_for_a_number_each_round_stays_on_the_host():
    x = xp.zeros(900)
    with counting() as change:
        for step in range(1, 50):
            x = x * 1 + 1
            assert float(xp.max(x)) == step
    assert change.dispatches == 0


@pytest.mark.parametrize("program", [lambda x, y: x - y, lambda x, y: xp.max(x, axis=1)])
def test_the_inputs_of_a_loop_draw_its_short_chains_to_the_gpu(program):
    data = np.arange(900, dtype="float32").reshape(30, 30)
    x, y = xp.asarray(data), xp.asarray(data.T)
    first = np.asarray(program(x, y))
    for _ in range(8):
        xp.synchronize(program(x, y))
    with counting() as change:
        assert_same(program(x, y), first)
    assert (change.host_ops, change.bytes_uploaded) == (0, 0)


def test_a_wide_element_counts_for_more():
    for dtype, on_gpu in [(xp.int32, False), (xp.int64, True)]:
        with counting() as change:
            assert_same(xp.arange(800, dtype=dtype), np.arange(800, dtype=dtype))
        assert (change.dispatches > 0) == on_gpu


def test_the_host_fetches_a_small_factorisation(rng):
    data = rng.standard_normal((500, 8)).astype("float32")
    x = xp.asarray(data)
    with counting() as change:
        factor = xp.linalg.cholesky(x.T @ x)
    assert (change.host_ops, change.bytes_downloaded) == (1, 256)
    assert_close(factor, np.linalg.cholesky(data.T @ data), atol=1e-4)


def test_the_host_fetches_an_emulated_product(rng):
    data = rng.integers(-9, 9, (64, 64)).astype("float64")
    x = xp.asarray(data)
    with xp.config(disable_features="shader-f64"), counting() as change:
        assert_same(x @ x, data @ data)
    assert (change.host_ops, change.dispatches) == (1, 0)


@pytest.fixture
def refusing_device(device, monkeypatch):
    """A device of its own, whose driver compiles nothing."""

    def refuse(*arguments):
        raise xp.KernelCompileError("the driver's reason")

    monkeypatch.setattr(Connection, "create_pipeline", refuse)
    fresh = xp.Device("refusing", device.description, device._host, device._open_gpu)
    fresh._crossover = Crossover(elements=10, work=10)
    return fresh


def test_a_refused_kernel_runs_on_the_host_with_a_warning(refusing_device, rng, caplog):
    def program(xp, x):
        y = x * 2 + xp.arange(12, dtype=x.dtype, device=x.device)
        y[::2] -= xp.max(y, axis=0)
        rows = xp.argsort(y[:, 0], stable=True)
        y[rows[:3]] = x[:3]
        return (y.T @ x[rows])[:, ::-1]

    data = rng.integers(-9, 9, (30, 12)).astype("float32")
    with pytest.warns(RuntimeWarning, match="refused a kernel.*driver's reason"), caplog.at_level("INFO"):
        assert_same(program(xp, xp.asarray(data, device=refusing_device)), program(np, data))
    assert "runs on the host" in caplog.text


def test_a_refused_kernel_raises_under_gpu_placement(refusing_device):
    x = xp.asarray(np.ones(50), device=refusing_device)
    with xp.config(placement="gpu"), pytest.raises(xp.KernelCompileError, match=r"reduce.*driver's reason"):
        xp.sum(x)
    assert_same(x, np.ones(50))


@pytest.fixture
def cache_file(monkeypatch, tmp_path):
    path = tmp_path / "folder" / "crossovers.json"
    monkeypatch.setattr(calibration, "_path", lambda: path)
    return path


def test_calibration_is_used_and_kept(device, cache_file, monkeypatch):
    monkeypatch.setattr(calibration, "_addition_times", lambda device, size: (size, 50_000))
    assert xp.calibrate() == {"elements": 32768, "work": 65536}
    assert device._crossover == Crossover(32768, 65536)
    device._crossover = Crossover()
    calibration.load((device, devices.CPU))
    assert device._crossover == Crossover(32768, 65536)
    with pytest.raises(ValueError, match="no GPU"):
        xp.calibrate(device="cpu")


def test_an_integrated_gpu_leaves_larger_jobs_to_the_host(device, cache_file, monkeypatch):
    adapters = [dataclasses.replace(devices.find_adapters()[0], kind=kind) for kind in ("DiscreteGPU", "IntegratedGPU")]
    monkeypatch.setattr(devices, "find_adapters", lambda: adapters)
    monkeypatch.setattr(devices, "_known", [])
    discrete, integrated = devices._gpu_devices.__wrapped__()
    assert discrete._crossover == Crossover()
    assert (runs_on_host(discrete, 1 << 20), runs_on_host(integrated, 1 << 20)) == (False, True)


@pytest.mark.parametrize("damage", [b"", b"\xff{", b"[1]", b'{"a": 1}', b'{"a": {"work": "x"}}', b'{"a": {"b": 1}}'])
def test_a_damaged_calibration_is_ignored_and_replaced(device, cache_file, damage):
    cache_file.parent.mkdir()
    cache_file.write_bytes(damage)
    with pytest.warns(RuntimeWarning, match="damaged"):
        calibration.load((device,))
    assert device._crossover == Crossover(1000, 4000)
    calibration.save(device)
    assert json.loads(cache_file.read_text()) == {device.description: {"elements": 1000, "work": 4000}}


def test_a_converted_assignment_too_large_for_the_host(device):
    target, source = (xp.ones((65, 1), dtype=dtype) + xp.ones((1, 65), dtype=dtype) for dtype in (xp.float32, xp.int32))
    target[...] = source
    assert_same(target, np.full((65, 65), 2, "float32"))


def test_many_host_pieces_reach_the_gpu_in_one_upload(device):
    pieces = [xp.full(50, float(index)) for index in range(40)]
    with counting() as change:
        joined, stacked = xp.concat(pieces), xp.stack(pieces, axis=1)
    assert (change.dispatches, change.bytes_uploaded) == (0, 16_000)
    assert_same(joined, np.repeat(np.arange(40, dtype="float32"), 50))
    assert_same(stacked, np.tile(np.arange(40, dtype="float32"), (50, 1)))
