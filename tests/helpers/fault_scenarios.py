"""The programs that test_faults.py runs: `python fault_scenarios.py NAME`."""

import atexit
import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
import warnings
from contextlib import contextmanager

import numpy as np

import greed_array as xp

SCENARIOS = {}


def scenario(function):
    SCENARIOS[function.__name__] = function
    return function


@contextmanager
def raises(kind, text):
    try:
        yield
    except kind as error:
        assert text in str(error), error
    else:
        raise AssertionError(f"no {kind.__name__}")


def runtime():
    return xp.__array_namespace_info__().default_device()._gpu.runtime


def destroy_device():
    from greed_array._gpu.runtime.bindings import lib

    lib.wgpuDeviceDestroy(runtime().connection._device)


def still_works():
    assert float(xp.sum(xp.asarray(np.arange(1000, dtype="float32")) + 1)) == 500500


def start_slow_work():
    """Queues about a second of kernels, and returns an array that is then all ones."""
    size = 4096 if runtime().adapter.is_hardware else 128
    a = xp.full((size, size), 1 / size)
    x = a @ xp.ones((size, size))
    xp.synchronize(x)
    start = time.perf_counter()
    xp.synchronize(a @ x)
    for _ in range(min(int(1 / (time.perf_counter() - start)) + 1, 90)):
        x = a @ x
    return x


@scenario
def import_opens_no_device():
    assert xp.counters().dispatches == 0
    assert not {"wgpu", "jinja2"} & set(sys.modules)


@scenario
def dropped_buffers_and_empty_bindings():
    """Buffers die while commands that use them are recorded, in flight, and being read."""
    total = xp.zeros(1000)
    for _ in range(200):
        total += xp.asarray(np.ones(1000, "float32"))
        xp.synchronize(xp.zeros((0, 3)) + 1, xp.sum(xp.zeros((0, 3)), axis=0))
        if _ % 50 == 0:
            gc.collect()
            xp.empty_cache()
    assert np.asarray(total).tolist() == [200] * 1000
    # wgpu aborts on countLeadingZeros of a u64, which a conversion to float might have used.
    assert float(xp.astype(xp.asarray([2**63 + 1], dtype=xp.uint64), xp.float32)[0]) == 2.0**63


@scenario
def huge_grid_and_buffer_bound_twice():
    x = xp.zeros(65_600 * 1024, dtype=xp.int8)
    xp.synchronize(x)
    x += 1
    x[-2:] = x[:2] + x[-2:]
    assert np.asarray(x[-4:]).tolist() == [1, 1, 2, 2]


@scenario
def driver_refuses_a_buffer():
    x = xp.asarray(np.arange(5.0))
    with raises(MemoryError, "buffer"):
        runtime().connection.create_buffer(1 << 60, 128)
    assert np.asarray(x).tolist() == [0, 1, 2, 3, 4]
    still_works()


@scenario
def device_loss():
    with xp.config(placement="auto"):
        on_host = xp.asarray([1.0, 2.0])
    # Each of these is the first to meet the loss.
    for meet in (np.asarray, lambda x: xp.asarray(np.ones(3)), lambda x: float(xp.sum(x)), xp.synchronize):
        x = xp.asarray(np.ones(2, "float32"))
        assert np.asarray(x + on_host).tolist() == [2, 3]
        deferred = x * 2
        destroy_device()
        with raises(xp.DeviceLostError, "lost"):
            meet(deferred)
        for use in (np.asarray, lambda x: float(xp.sum(x)), repr):
            with raises(xp.DeviceLostError, "lost"):
                use(x)
        with raises(xp.DeviceLostError, "lost"):
            xp.synchronize(deferred + 1)
        assert xp.asarray([1]).device == x.device
        still_works()


@scenario
def work_that_waits_on_a_lost_array():
    x = xp.asarray(np.ones(50_000, "float32"))
    destroy_device()
    with raises(xp.DeviceLostError, "lost"):
        np.asarray(x)
    still_works()
    for use in (lambda: float(xp.sum(x)), lambda: x.__iadd__(1), lambda: (x.__setitem__(0, 1), np.asarray(x))):
        with raises(xp.DeviceLostError, "lost"):
            use()
        still_works()


@scenario
def invalid_batch_is_never_submitted():
    """The batch's results are lost, so its arrays must raise rather than show stale bytes."""
    x = xp.asarray(np.ones(8, "float32"))
    x += 1
    *command, _, height = runtime().stream._recorded.pop()
    runtime().stream._recorded.append((*command, 1 << 31, height))
    with raises(xp.DeviceLostError, "lost"):
        np.asarray(x)
    still_works()


@scenario
def invalid_batch_amid_many_is_never_submitted():
    """In the compiled build it is the courier that meets the fault."""
    from greed_array._gpu.runtime import stream

    stream.wants_courier = lambda adapter: True
    x = xp.asarray(np.ones(8, "float32"))
    with raises(xp.DeviceLostError, "lost"):
        for step in range(400):
            x += 1
            if step > 200 and len(recorded := runtime().stream._recorded) == 1:
                *command, _, height = recorded.pop()
                recorded.append((*command, 1 << 31, height))
        np.asarray(x)
    still_works()


@scenario
def fork():
    warnings.simplefilter("ignore", DeprecationWarning)

    def child_refuses(*jobs):
        def in_child():
            for job in jobs:
                with raises(RuntimeError, "spawn"):
                    job()

        child = multiprocessing.get_context("fork").Process(target=in_child)
        child.start()
        child.join()
        assert child.exitcode == 0

    xp.__array_namespace_info__().devices()
    child_refuses(still_works)
    x = xp.asarray(np.ones(4))
    child_refuses(still_works, lambda: np.asarray(x), lambda: xp.sum(x))
    assert float(xp.sum(x)) == 4


@scenario
def spawn():
    x = xp.asarray(np.arange(4.0))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert float(pool.apply(xp.sum, (x,))) == 6


@scenario
def interrupts():
    """Ctrl-C, again and again, during each kind of wait."""
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    for wait in (np.asarray, xp.synchronize):
        x = start_slow_work()
        interrupted = 0
        for _ in range(3):
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.005)
                wait(x)
                signal.setitimer(signal.ITIMER_REAL, 0)
            except KeyboardInterrupt:
                interrupted += 1
        assert interrupted
        assert (np.asarray(x) == 1).all()
    still_works()


@scenario
def interrupt_while_a_copier_thread_is_held_up():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    data = np.arange(4_000_000, dtype="int32")
    x, copyto = xp.asarray(data), np.copyto
    for transfer in (lambda: xp.asarray(data), x.to_numpy):
        once, copied = threading.Lock(), threading.Event()

        def late(*arrays, once=once, copied=copied):
            if not once.acquire(blocking=False):
                return copyto(*arrays)
            time.sleep(0.1)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            time.sleep(0.5)
            copyto(*arrays)
            copied.set()

        np.copyto = late
        with raises(KeyboardInterrupt, ""):
            transfer()
        gc.collect()
        assert int(x[5]) == 5
        xp.empty_cache()
        assert copied.wait(60)
        np.copyto = copyto
        assert np.array_equal(x.to_numpy(), data)


def save_late():
    """A failure after the main thread has ended would not show in the exit status."""
    try:
        assert xp.asarray(np.full(2_000_000, 2, "int32")).to_numpy().sum() == 4_000_000
    except BaseException:
        traceback.print_exc()
        os._exit(1)


@scenario
def transfers_at_exit():
    still_works()
    atexit.register(save_late)


@scenario
def transfers_after_the_main_thread():
    save_late()
    threading.Timer(0.3, save_late).start()


@scenario
def first_use_at_exit():
    atexit.register(save_late)


@scenario
def first_use_after_the_main_thread():
    threading.Timer(0.3, save_late).start()


@scenario
def exit_amid_the_work_of_a_daemon_thread():
    """The moment is brief, so the handler for the exit runs many times."""
    from greed_array._gpu.runtime import stream

    def work(x):
        for _ in range(3):
            x += 1
        np.asarray(x)

    stream.wants_courier = lambda adapter: adapter.backend != "OpenGL"
    x = xp.asarray(np.zeros(1000, "int32"))
    for _ in range(300):
        thread = threading.Thread(target=work, args=(x,), daemon=True)
        thread.start()
        runtime().stream.shut_down()
        thread.join()
    assert np.asarray(x).tolist() == [900] * 1000


@scenario
def other_threads_run_during_a_wait():
    x, ticks, done = start_slow_work(), [], threading.Event()

    def tick():
        while not done.wait(0.001):
            ticks.append(xp.counters())

    thread = threading.Thread(target=tick)
    thread.start()
    xp.synchronize(x)
    count = len(ticks)
    done.set()
    thread.join()
    assert count


@scenario
def uploads_that_nothing_reads():
    """Each upload holds staging memory until the next submit."""
    for _ in range(3000):
        xp.asarray([1.0])
    assert xp.counters().submits >= 30


@scenario
def exit_with_work_in_flight():
    start_slow_work()
    xp.asarray(np.ones(1 << 22, "float32"))


if __name__ == "__main__":
    SCENARIOS[sys.argv[1]]()
    print("done")
