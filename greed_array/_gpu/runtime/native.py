"""An open device, through wgpu's C API.

Calls do not raise: wgpu reports a fault to a callback, and `_check` turns that into an exception. A fault inside a
submit aborts the process, so nothing is submitted unchecked. Handles free themselves when dropped; wgpu keeps a
resource until the commands that use it have run. A `Connection` needs `lock`, except to `poll`; a `Mapping`
belongs to one transfer at a time, and needs it only to `request`.
"""

import logging
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

from ..._core.errors import DeviceLostError, KernelCompileError
from ..._core.locking import lock
from .adapters import Adapter
from .bindings import (
    NULL,
    Handle,
    Resource,
    address_of,
    argument_type,
    callback_info,
    ffi,
    field_type,
    lib,
    new_argument,
    new_array,
    text_of,
)

if TYPE_CHECKING:
    from .courier import Courier

_log = logging.getLogger("greed_array")

# A pipeline, a bind group, the parameters, their place in the parameter buffer or else None, and the grid's two sides.
Dispatch: TypeAlias = tuple[Resource, Resource, bytes, int | None, int, int]
# Source, its offset, destination, its offset, and the byte count.
Copy: TypeAlias = tuple[Handle, int, Handle, int, int]
# A query set, the first of the two queries that time a batch, and the buffer that they are resolved into.
Timing: TypeAlias = tuple[Handle, int, Handle]

STORAGE = lib.WGPUBufferUsage_Storage | lib.WGPUBufferUsage_CopySrc | lib.WGPUBufferUsage_CopyDst
READ_BACK = lib.WGPUBufferUsage_MapRead | lib.WGPUBufferUsage_CopyDst
WRITE_THROUGH = lib.WGPUBufferUsage_MapWrite | lib.WGPUBufferUsage_CopySrc
TIMESTAMPS = lib.WGPUBufferUsage_QueryResolve | lib.WGPUBufferUsage_CopySrc
# Each pair of timestamps is resolved at an offset that is a multiple of this.
TIMING_BYTES = 256
PARAMETER_BUFFER_BYTES = 1 << 17
MAX_PARAMETER_BYTES = 1 << 14
_MAX_BINDINGS = 64
_MAPPED = (lib.WGPUMapAsyncStatus_Success,)
_WHOLE_SIZE = (1 << 64) - 1


class Connection:
    """A device and its queue. `on_loss` is called once, when the device turns out to be lost."""

    def __init__(self, adapter: Adapter, on_loss: Callable[[], object]) -> None:
        if adapter.process != os.getpid():
            raise RuntimeError(
                "a GPU driver does not survive fork(), and this process was forked after greed_array had started one; "
                "use multiprocessing's 'spawn' or 'forkserver' start method"
            )
        self._on_loss = on_loss
        self._least_checks = lib.WGPUShaderRuntimeChecks_BoundsChecks if adapter.needs_bounds_checks else 0
        self._faults: list[str] = []
        self._couriers: list[Courier] = []
        self.loss: str | None = None
        self._device = self._request_device(adapter)
        self._queue = lib.wgpuDeviceGetQueue(self._device)
        self._group_layouts: dict[tuple[bool, ...], Handle] = {}
        self._group = new_argument(lib.wgpuDeviceCreateBindGroup, 1)
        self._entries, self._entries_owner = new_array(ffi.typeof(self._group.entries), _MAX_BINDINGS)
        self._group.entries = self._entries
        for binding in range(_MAX_BINDINGS):
            self._entries[binding].binding = binding
            self._entries[binding].size = _WHOLE_SIZE

        # Parameters that do not go in immediates share one uniform buffer, at a dynamic offset each.
        usage = lib.WGPUBufferUsage_Uniform | lib.WGPUBufferUsage_CopyDst
        self.parameter_buffer = self.create_buffer(PARAMETER_BUFFER_BYTES + MAX_PARAMETER_BYTES, usage)
        self._parameter_layout = self._create_group_layout([lib.WGPUBufferBindingType_Uniform])
        self._entries[0].size = MAX_PARAMETER_BYTES
        self._parameter_group = self._create_group(self._parameter_layout, [self.parameter_buffer])
        self._entries[0].size = _WHOLE_SIZE

    def _request_device(self, adapter: Adapter) -> Handle:
        faults, couriers, devices = self._faults, self._couriers, []

        def keep(fault: str) -> None:
            if not any(courier.claims(fault) for courier in couriers):
                faults.append(fault)

        def report(device: Handle, kind: int, message: Any, *_: object) -> None:
            keep(text_of(message))

        def report_loss(device: Handle, reason: int, message: Any, *_: object) -> None:
            keep(f"the device is lost: {text_of(message)}")

        def receive(status: int, device: Handle, message: Any, *_: object) -> None:
            devices.append(device or text_of(message))

        request = argument_type(lib.wgpuAdapterRequestDevice, 1)
        features, _owner = new_array(field_type(request, "requiredFeatures"), len(adapter.features))
        features[0 : len(adapter.features)] = list(adapter.features.values())
        limits = new_argument(lib.wgpuAdapterGetLimits, 1, **adapter.limits)
        at_once = lib.WGPUCallbackMode_AllowSpontaneous
        fields = {
            "requiredFeatureCount": len(adapter.features),
            "requiredFeatures": features,
            "requiredLimits": limits,
            "deviceLostCallbackInfo": callback_info(
                field_type(request, "deviceLostCallbackInfo"), report_loss, mode=at_once
            ),
            "uncapturedErrorCallbackInfo": callback_info(field_type(request, "uncapturedErrorCallbackInfo"), report),
        }
        answer = callback_info(argument_type(lib.wgpuAdapterRequestDevice, 2), receive, mode=at_once)
        # wgpu-native answers before it returns.
        lib.wgpuAdapterRequestDevice(adapter.handle, ffi.new(request, fields), answer)
        if isinstance(devices[0], str):
            raise RuntimeError(f"cannot open {adapter}: {devices[0]}; choose another with GREED_DEVICE")
        return devices[0]

    def hire_courier(self) -> "Courier | None":
        """A thread that submits to this queue, unless the package is not compiled or no thread can be started."""
        with suppress(ImportError, RuntimeError):
            module = import_module(".courier", __package__)
            functions = [getattr(lib, name) for name in module.FUNCTIONS]
            handles = [*functions, self._device, self._queue, self._parameter_group]
            self._couriers.append(module.Courier([address_of(handle) for handle in handles]))
            return self._couriers[-1]
        return None

    def _check(self, recoverable: type[Exception] | None = None) -> None:
        """Raises for a fault that wgpu has reported. Unless the caller can recover, it costs the device."""
        if self._faults:
            message = self._faults[0]
            lost = any("device is lost" in fault for fault in self._faults)
            del self._faults[:]
            if recoverable is None or lost:
                self.lose(message)
            raise recoverable(message)

    @property
    def is_in_doubt(self) -> bool:
        return bool(self._faults) or self.loss is not None

    def lose(self, cause: str) -> NoReturn:
        """Gives the device up. Work that was queued may not have run, so none of its arrays can be trusted."""
        if self.loss is None:
            self.loss = " ".join(cause.split())
            _log.info("lost the GPU device; the next operation opens a new one: %s", self.loss)
            for courier in self._couriers:
                courier.dismiss()
            self._on_loss()
        raise DeviceLostError(f"the GPU device was lost, and with it the arrays that lived there ({self.loss})")

    def _owned(self, handle: Handle, release: Any, recoverable: type[Exception] | None = None) -> Handle:
        owned = ffi.gc(handle, release)
        self._check(recoverable)
        return owned

    def create_buffer(self, nbytes: int, usage: int) -> Handle:
        descriptor = new_argument(lib.wgpuDeviceCreateBuffer, 1, size=nbytes, usage=usage)
        return self._owned(lib.wgpuDeviceCreateBuffer(self._device, descriptor), lib.wgpuBufferRelease, MemoryError)

    def create_timestamps(self, count: int) -> tuple[Handle, float]:
        """A query set, and the seconds in one of its ticks."""
        descriptor = new_argument(lib.wgpuDeviceCreateQuerySet, 1, type=lib.WGPUQueryType_Timestamp, count=count)
        queries = self._owned(lib.wgpuDeviceCreateQuerySet(self._device, descriptor), lib.wgpuQuerySetRelease)
        return queries, lib.wgpuQueueGetTimestampPeriod(self._queue) * 1e-9

    def create_pipeline(self, source: str, writable: tuple[bool, ...], immediate_bytes: int, checked: bool) -> Resource:
        """Compiles `main` of `source`. With no `immediate_bytes` its parameters come from the parameter buffer."""
        groups = [self._group_layout(writable)] + ([] if immediate_bytes else [self._parameter_layout])
        descriptor = new_argument(lib.wgpuDeviceCreatePipelineLayout, 1, immediateSize=immediate_bytes)
        layouts, _owner = new_array(ffi.typeof(descriptor.bindGroupLayouts), len(groups))
        layouts[0 : len(groups)] = groups
        descriptor.bindGroupLayoutCount, descriptor.bindGroupLayouts = len(groups), layouts
        layout = lib.wgpuDeviceCreatePipelineLayout(self._device, descriptor)
        layout = self._owned(layout, lib.wgpuPipelineLayoutRelease, KernelCompileError)

        code, entry_point = ffi.from_buffer(source.encode()), ffi.from_buffer(b"main")
        chain = {"sType": lib.WGPUSType_ShaderSourceWGSL}
        wgsl = ffi.new("WGPUShaderSourceWGSL *", {"chain": chain, "code": (code, len(code))})
        descriptor = new_argument(lib.wgpuDeviceCreateShaderModule, 1, nextInChain=ffi.addressof(wgsl, "chain"))
        checks = lib.WGPUShaderRuntimeChecks_BoundsChecks | lib.WGPUShaderRuntimeChecks_ForceLoopBounding
        module = lib.wgpuDeviceCreateShaderModuleTrusted(
            self._device, descriptor, checks if checked else self._least_checks
        )
        module = self._owned(module, lib.wgpuShaderModuleRelease, KernelCompileError)

        stage = {"module": module, "entryPoint": (entry_point, len(entry_point))}
        descriptor = new_argument(lib.wgpuDeviceCreateComputePipeline, 1, layout=layout, compute=stage)
        pipeline = lib.wgpuDeviceCreateComputePipeline(self._device, descriptor)
        return Resource(self._owned(pipeline, lib.wgpuComputePipelineRelease, KernelCompileError))

    def create_bind_group(self, writable: tuple[bool, ...], buffers: Sequence[Handle]) -> Resource:
        return Resource(self._create_group(self._group_layout(writable), buffers))

    def _create_group(self, layout: Handle, buffers: Sequence[Handle]) -> Handle:
        entries, group = self._entries, self._group
        for binding, buffer in enumerate(buffers):
            entries[binding].buffer = buffer
        group.layout, group.entryCount = layout, len(buffers)
        return self._owned(lib.wgpuDeviceCreateBindGroup(self._device, group), lib.wgpuBindGroupRelease, MemoryError)

    def _group_layout(self, writable: tuple[bool, ...]) -> Handle:
        if writable not in self._group_layouts:
            kinds = (lib.WGPUBufferBindingType_ReadOnlyStorage, lib.WGPUBufferBindingType_Storage)
            self._group_layouts[writable] = self._create_group_layout([kinds[flag] for flag in writable])
        return self._group_layouts[writable]

    def _create_group_layout(self, kinds: Sequence[int]) -> Handle:
        descriptor = new_argument(lib.wgpuDeviceCreateBindGroupLayout, 1, entryCount=len(kinds))
        entries, _owner = new_array(ffi.typeof(descriptor.entries), len(kinds))
        descriptor.entries = entries
        for binding, kind in enumerate(kinds):
            entry = entries[binding]
            entry.binding, entry.visibility, entry.buffer.type = binding, lib.WGPUShaderStage_Compute, kind
            entry.buffer.hasDynamicOffset = kind == lib.WGPUBufferBindingType_Uniform
        layout = lib.wgpuDeviceCreateBindGroupLayout(self._device, descriptor)
        return self._owned(layout, lib.wgpuBindGroupLayoutRelease, KernelCompileError)

    def encode(self, dispatches: Sequence[Dispatch], copies: Sequence[Copy], timing: Timing | None = None) -> Handle:
        """A valid command buffer of the dispatches, and then the copies."""
        if self.loss is not None:
            self.lose(self.loss)
        if self._couriers and timing is None:
            addressed = [(address_of(a), start, address_of(b), place, n) for a, start, b, place, n in copies]
            if (commands := self._couriers[0].encode(dispatches, addressed)) is not None:
                self._check()
                return commands
        encoder = lib.wgpuDeviceCreateCommandEncoder(self._device, NULL)
        try:
            if timing is not None:
                self._encode_timed_pass(encoder, dispatches, *timing)
            elif dispatches:
                self._encode_pass(encoder, dispatches, NULL)
            for copy in copies:
                lib.wgpuCommandEncoderCopyBufferToBuffer(encoder, *copy)
            return self._owned(lib.wgpuCommandEncoderFinish(encoder, NULL), lib.wgpuCommandBufferRelease)
        finally:
            lib.wgpuCommandEncoderRelease(encoder)

    def _encode_timed_pass(
        self, encoder: Handle, dispatches: Sequence[Dispatch], queries: Handle, first: int, results: Handle
    ) -> None:
        descriptor = new_argument(lib.wgpuCommandEncoderBeginComputePass, 1)
        indices = {"querySet": queries, "beginningOfPassWriteIndex": first, "endOfPassWriteIndex": first + 1}
        descriptor.timestampWrites = _writes = ffi.new(ffi.typeof(descriptor.timestampWrites), indices)
        self._encode_pass(encoder, dispatches, descriptor)
        lib.wgpuCommandEncoderResolveQuerySet(encoder, queries, first, 2, results, first // 2 * TIMING_BYTES)

    def _encode_pass(self, encoder: Handle, dispatches: Sequence[Dispatch], descriptor: Any) -> None:
        compute = lib.wgpuCommandEncoderBeginComputePass(encoder, descriptor)
        try:
            set_group, set_immediates = lib.wgpuComputePassEncoderSetBindGroup, lib.wgpuComputePassEncoderSetImmediates
            dispatch, current = lib.wgpuComputePassEncoderDispatchWorkgroups, None
            for pipeline, group, parameters, offset, width, height in dispatches:
                if pipeline is not current:
                    lib.wgpuComputePassEncoderSetPipeline(compute, pipeline.handle)
                    current = pipeline
                set_group(compute, 0, group.handle, 0, NULL)
                if offset is None:
                    set_immediates(compute, 0, parameters, len(parameters))
                else:
                    set_group(compute, 1, self._parameter_group, 1, (offset,))
                dispatch(compute, width, height, 1)
            lib.wgpuComputePassEncoderEnd(compute)
        finally:
            lib.wgpuComputePassEncoderRelease(compute)

    def submit(self, commands: Handle, recorded: list[Dispatch]) -> None:
        """Submits, and empties `recorded`. Python takes no signal between the two."""
        if isinstance(commands, ffi.CData):
            del recorded[:]
            lib.wgpuQueueSubmit(self._queue, 1, (commands,))
        else:
            del recorded[:]
            commands.submit()

    def write(self, buffer: Handle, data: Any) -> None:
        """Copies `data` now. It lands ahead of the next submit's commands."""
        source = ffi.from_buffer(data)
        lib.wgpuQueueWriteBuffer(self._queue, buffer, 0, source, len(source))
        self._check()

    def poll(self) -> bool:
        """Runs the callbacks that are due, without blocking, and says whether the queue is idle."""
        # wgpu-native returns a one-byte bool where its header promises four.
        return bool(lib.wgpuDevicePoll(self._device, False, NULL) & 0xFF)


class Mapping:
    """A staging buffer's requests to be mapped."""

    def __init__(self, connection: Connection, handle: Handle, writing: bool) -> None:
        self._connection = connection
        self._handle = handle
        self._mode = lib.WGPUMapMode_Write if writing else lib.WGPUMapMode_Read
        # Ctrl-C inside a Python callback would be swallowed. This one is C code: it only keeps its arguments.
        self._outcome = BaseException()
        info_type = argument_type(lib.wgpuBufferMapAsync, 4)
        keep = self._outcome.__init__  # type: ignore[misc]
        self._info = callback_info(info_type, keep, mode=lib.WGPUCallbackMode_AllowProcessEvents)

    def request(self, nbytes: int) -> None:
        self._outcome.args = ()
        lib.wgpuBufferMapAsync(self._handle, self._mode, 0, nbytes, self._info)
        self._connection._check()

    def is_answered(self) -> bool:
        return bool(self._outcome.args) or self._connection.loss is not None

    def start(self, nbytes: int) -> Handle:
        """A pointer to the mapped memory, valid until `unmap`."""
        if self._outcome.args[:1] != _MAPPED:
            with lock:
                self._connection.lose("the driver could not map a buffer")
        return lib.wgpuBufferGetMappedRange(self._handle, 0, nbytes)

    def unmap(self) -> None:
        lib.wgpuBufferUnmap(self._handle)
