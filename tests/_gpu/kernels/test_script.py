"""Jobs that are planned once, and whose kernels are compiled side by side."""

import gc
import threading

import numpy as np
import pytest

import greed_array as xp
from greed_array._core.errors import KernelCompileError
from greed_array._gpu.kernels.script import Script
from greed_array._gpu.runtime import compiling
from greed_array._gpu.runtime.kernel import Kernel
from support import assert_close, assert_same, sample

JOBS = {
    "matmul": lambda xp, a: a @ a.T,
    "cholesky": lambda xp, a: xp.linalg.cholesky(a),
    "solve": lambda xp, a: xp.linalg.solve(a, a[:, :2] + 1),
    "qr": lambda xp, a: xp.linalg.qr(a)[1],
    "eigh": lambda xp, a: xp.linalg.eigvalsh(a),
    "svd": lambda xp, a: xp.linalg.svdvals(a),
    "rfft": lambda xp, a: xp.fft.rfft(a),
}


@pytest.mark.parametrize("order", [6, 70])
@pytest.mark.parametrize("name", JOBS)
def test_the_matrices_of_a_stack_share_one_plan(rng, monkeypatch, name, order):
    stack = (rng.random((3, order, order)) + order * np.eye(order)).astype("float32")
    x = xp.asarray(stack)
    JOBS[name](xp, x[0])
    monkeypatch.delattr(Script, "returning")
    for index in (1, 2):
        want = JOBS[name](np, stack[index])
        assert_close(JOBS[name](xp, x[index]), want, rtol=1e-4, atol=1e-5 * abs(want).max())


def test_a_failure_does_not_outlast_its_call():
    for factorise in (xp.linalg.cholesky, xp.linalg.inv):
        with pytest.raises(xp.linalg.LinAlgError):
            factorise(xp.zeros((3, 3)))
        assert_same(xp.linalg.eigvalsh(xp.eye(3)), np.ones(3, "float32"))


def test_temporaries_are_given_back(rng):
    x = xp.asarray(sample(rng, (90, 70), "float32"))
    xp.linalg.svdvals(x)
    before = xp.counters().bytes_in_use
    values = xp.linalg.svdvals(x)
    assert xp.counters().bytes_in_use - before < 2 * values.nbytes


@pytest.mark.parametrize("refuses", [False, True])
def test_kernels_compile_on_other_threads_and_none_is_kept_after_a_fault(monkeypatch, refuses):
    gpu, compiled = xp.empty(0).device._gpu, []
    kernels = [Kernel(gpu.kernel("sparse/places", T=np.dtype("int32")).shader, gpu.runtime) for _ in range(3)]
    create = Kernel.create

    def watched(kernel, writable):
        compiled.append(threading.current_thread())
        if refuses and kernel is kernels[1]:
            raise KernelCompileError("refused")
        return create(kernel, writable)

    monkeypatch.setattr(compiling, "Kernel", type("Watched", (), {"create": watched}))
    monkeypatch.setattr(compiling.os, "cpu_count", lambda: 4)
    compiling.compile_together([(kernel, kernel.shader.writable) for kernel in kernels])
    assert compiled and threading.current_thread() not in compiled
    assert [kernel.lacks(kernel.shader.writable) for kernel in kernels] == [refuses] * 3


def test_no_finaliser_runs_on_a_compiling_thread(monkeypatch):
    gpu, finalised = xp.empty(0).device._gpu, []
    kernels = [Kernel(gpu.kernel("sparse/places", T=np.dtype("int32")).shader, gpu.runtime) for _ in range(2)]

    class Garbage:
        def __init__(self):
            self.itself = self

        def __del__(self):
            finalised.append(threading.current_thread())

    def littering(kernel, writable):
        for _ in range(5000):
            Garbage()
        return kernel.create(writable)

    monkeypatch.setattr(compiling, "Kernel", type("Littering", (), {"create": littering}))
    monkeypatch.setattr(compiling.os, "cpu_count", lambda: 4)
    compiling.compile_together([(kernel, kernel.shader.writable) for kernel in kernels])
    assert gc.isenabled()
    gc.collect()
    assert set(finalised) == {threading.current_thread()}
