"""DLPack, the buffer protocol, pickle and copies."""

import array
import copy
import ctypes
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

import greed_array as xp
from support import DTYPES, NO_DRIVERS, assert_same, counting, host, sample

PROTOCOLS = range(pickle.HIGHEST_PROTOCOL + 1)


class Foreign:
    """Another library's array, with DLPack and nothing else. Off the host, it exports only a copy that is asked for."""

    def __init__(self, data, device=(1, 0)):
        self.data, self.device = data, device

    def __dlpack_device__(self):
        return self.device

    def __dlpack__(self, *, dl_device=None, **options):
        if self.device != (1, 0) and dl_device != (1, 0):
            raise BufferError("not on the host")
        return self.data.__dlpack__(**options)


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype_crosses_by_dlpack_and_by_pickle(each_executor, rng, dtype):
    for shape in [(3, 5), (), (0, 2)]:
        data = sample(rng, shape, dtype)
        x = xp.from_dlpack(Foreign(data))
        assert_same(x, data)
        for protocol in PROTOCOLS:
            assert_same(pickle.loads(pickle.dumps(x, protocol)), data)


@pytest.mark.parametrize("view", [lambda x: x.T, lambda x: x[::-1, 1::2], lambda x: x[1, 2], lambda x: x * 2])
def test_views_and_deferred_values_cross(each_executor, rng, view):
    data = sample(rng, (3, 5), "float32")
    x = view(xp.asarray(data))
    for crossed in [
        xp.from_dlpack(np.asarray(view(data))),
        xp.asarray(np.from_dlpack(x)),
        pickle.loads(pickle.dumps(x)),
    ]:
        assert_same(crossed, view(data))


def test_import_from_another_librarys_device_goes_through_the_host(each_executor):
    data = np.arange(4)
    remote = Foreign(data, device=(2, 0))
    assert_same(xp.from_dlpack(remote), data)
    assert_same(xp.asarray(remote), data)
    with pytest.raises(BufferError, match="without a copy"):
        xp.from_dlpack(remote, copy=False)


def test_the_gpu_shares_no_memory_with_other_libraries():
    data = np.arange(4)
    x = xp.from_dlpack(data)
    data[0] = host(x)[1] = 9
    assert x.tolist() == [0, 1, 2, 3]
    assert x.__dlpack_device__()[0] in (7, 8, 15)
    for refused in [
        lambda: xp.from_dlpack(data, copy=False),
        lambda: xp.from_dlpack(x, device="cpu", copy=False),
        lambda: np.from_dlpack(x, device="cpu", copy=False),
        lambda: x.__dlpack__(dl_device=(2, 0)),
    ]:
        with pytest.raises(BufferError, match="copy"):
            refused()


def test_an_export_from_the_gpu_is_flagged_as_a_copy():
    capsule = xp.asarray([1]).__dlpack__(max_version=(1, 0), dl_device=(1, 0))
    prototype = ctypes.PYFUNCTYPE(ctypes.POINTER(ctypes.c_uint64), ctypes.py_object, ctypes.c_char_p)
    words = prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor_versioned")
    assert words[3] == 2


@pytest.mark.uses_host
def test_the_cpu_device_shares_memory_unless_a_copy_is_asked_for():
    data = np.arange(4)
    x, apart = xp.from_dlpack(data, device="cpu", copy=False), xp.from_dlpack(data, device="cpu", copy=True)
    x[0], np.from_dlpack(x)[1], np.from_dlpack(x, copy=True)[2] = 7, 8, 9
    assert (data.tolist(), apart.tolist(), x.__dlpack_device__()) == ([7, 8, 2, 3], [0, 1, 2, 3], (1, 0))
    data.flags.writeable = False
    xp.from_dlpack(data, device="cpu")[0] = 0
    assert data[0] == 7


def test_from_dlpack_of_our_own_array_shares_it(each_executor):
    x = xp.asarray([1, 2])
    shared, apart = xp.from_dlpack(x), xp.from_dlpack(x, copy=True)
    x[0] = 5
    assert (shared.tolist(), apart.tolist()) == ([5, 2], [1, 2])


def test_what_dlpack_refuses():
    with pytest.raises(AttributeError, match="use asarray"):
        xp.from_dlpack([1, 2])
    with pytest.raises(TypeError, match="float16 is not supported"):
        xp.from_dlpack(np.ones(2, np.float16))
    negated = Foreign(np.ones(2))
    negated.is_neg = lambda: True
    with pytest.raises(BufferError, match="resolve_neg"):
        xp.from_dlpack(negated)
    with pytest.raises(ValueError, match="no streams"):
        xp.ones(2).__dlpack__(stream=1)


@pytest.mark.parametrize(
    ("buffer", "want"),
    [
        (b"\x01\xff", np.array([1, 255], np.uint8)),
        (bytearray(b"\x01\xff"), np.array([1, 255], np.uint8)),
        (array.array("h", [1, -2]), np.array([1, -2], np.int16)),
        (memoryview(array.array("d", [1, 2, 3]))[::-2], np.array([3.0, 1.0])),
        (memoryview(np.array([[1, 2], [3, 4]], ">i4").T), np.array([[1, 3], [2, 4]], np.int32)),
        ((ctypes.c_float * 2 * 1)((1, 2)), np.array([[1, 2]], np.float32)),
    ],
    ids=["bytes", "bytearray", "array", "strided", "big-endian", "ctypes"],
)
def test_buffers_come_in(each_executor, buffer, want):
    x = xp.asarray(buffer)
    assert_same(x, want)
    assert bytes(memoryview(host(x))) == x.tobytes() == want.tobytes()


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_copies_are_independent_and_stay_on_the_device(each_executor, duplicate):
    x = xp.asarray([1, 2, 3])
    with counting() as change:
        first, second = duplicate(x), duplicate(x[::-1])
        x[0] = 7
        second[0] = 8
    assert (change.bytes_downloaded, first.device) == (0, x.device)
    assert (x.tolist(), first.tolist(), second.tolist()) == ([7, 2, 3], [1, 2, 3], [8, 2, 1])
    assert duplicate(x.device) is x.device


def test_pickle_keeps_identity_and_holds_only_what_a_view_shows():
    x = xp.asarray(np.arange(10_000))[:3]
    with xp.config(implicit_transfers="error"):
        data = pickle.dumps([x, x, x.device])
    first, second, device = pickle.loads(data)
    first[0] = 5
    assert len(data) < 500
    assert (second.tolist(), x.tolist(), device) == ([5, 1, 2], [0, 1, 2], x.device)


def test_pickle_hands_the_elements_over_out_of_band(each_executor):
    buffers = []
    data = pickle.dumps(xp.asarray(np.arange(10_000)), 5, buffer_callback=buffers.append)
    loaded = pickle.loads(data, buffers=[bytes(each) for each in buffers])
    loaded[0] = 1
    assert len(data) < 500
    assert_same(loaded, np.maximum(np.arange(10_000), 1))


@pytest.mark.uses_host
def test_an_array_on_the_default_device_loads_on_the_default_and_any_other_on_its_own():
    x = xp.asarray([1, 2])
    from_default, from_cpu = pickle.dumps(x), pickle.dumps(x.to_device("cpu"))
    with xp.config(device="cpu"):
        assert pickle.loads(from_default).device.name == "cpu"
        assert pickle.loads(pickle.dumps(x)).device is x.device
    assert pickle.loads(from_cpu).device.name == "cpu"


# Never change these bytes: every release must open them. They are `[array, array.device]`, from a second GPU.
FORMAT_1 = (
    b"\x80\x04\x95\xd1\x00\x00\x00\x00\x00\x00\x00]\x94(\x8c\x0bgreed_array\x94\x8c\x05Array\x94\x93\x94)\x81\x94}"
    b"\x94(\x8c\x06format\x94K\x01\x8c\x05dtype\x94\x8c\x05int16\x94\x8c\x05shape\x94K\x02K\x03\x86\x94\x8c\x06device"
    b"\x94\x8c\x08webgpu:1\x94\x8c\x17Some other GPU (Vulkan)\x94\x86\x94\x8c\x04data\x94C\x0c\x01\x00\xfe\xff\x03"
    b"\x00\x00\x01\x00\x00\x00\x80\x94ub\x8c\x08builtins\x94\x8c\x07getattr\x94\x93\x94h\x03\x8c\x13__unpickle_device"
    b"__\x94\x86\x94R\x94h\x0ch\r\x86\x94\x85\x94R\x94e."
)


def test_format_1_loads_on_a_machine_with_another_gpu(each_executor):
    x, device = pickle.loads(FORMAT_1)
    assert_same(x, np.array([[1, -2, 3], [256, 0, -32768]], np.int16))
    assert x.device is device is xp.__array_namespace_info__().default_device()


def test_format_1_loads_on_a_machine_with_no_gpu():
    script = "import pickle, sys; x, device = pickle.load(sys.stdin.buffer); print(x.device, device, (x // 2).tolist())"
    environment = {name: text for name, text in os.environ.items() if not name.startswith("GREED_")} | NO_DRIVERS
    run = subprocess.run([sys.executable, "-c", script], input=FORMAT_1, env=environment, capture_output=True)
    assert run.stdout.decode().strip() == "cpu cpu [[0, -1, 1], [128, 0, -16384]]", run.stderr.decode()


def test_a_later_format_is_refused_by_name():
    later = FORMAT_1.replace(b"format\x94K\x01", b"format\x94K\x02")
    with pytest.raises(pickle.UnpicklingError, match=r"pickled in format 2.*upgrade greed_array"):
        pickle.loads(later)
