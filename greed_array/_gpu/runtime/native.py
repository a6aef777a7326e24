"""Every call into wgpu's C API.

wgpu's Python objects cost 20 to 160 µs a dispatch, and the C API 8. Calls through `lib` do not raise, and an error
inside a submit aborts the process, so whatever can fail goes through the checked `libf`. Handles free themselves
when dropped; wgpu keeps a resource until the commands that use it have run.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import wgpu
from wgpu.backends.wgpu_native import ffi, lib
from wgpu.backends.wgpu_native._api import libf

from ..._core.errors import KernelCompileError
from ..._core.settings import OPTIONAL_FEATURES
from ..._core.values import HostArray
from .adapters import Adapter

Handle: TypeAlias = Any
# Pipeline, bind group, parameters, the parameters' offset in the parameter buffer or else None, and the grid.
Dispatch: TypeAlias = tuple[Handle, Handle, bytes, int | None, int, int]
# Source, its offset, destination, its offset, and the byte count.
Copy: TypeAlias = tuple[Handle, int, Handle, int, int]

STORAGE = wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.COPY_SRC | wgpu.BufferUsage.COPY_DST
READ_BACK = wgpu.BufferUsage.MAP_READ | wgpu.BufferUsage.COPY_DST
WRITE_THROUGH = wgpu.BufferUsage.MAP_WRITE | wgpu.BufferUsage.COPY_SRC
PARAMETER_BUFFER_BYTES = 1 << 17
MAX_PARAMETER_BYTES = 1 << 14
_WHOLE_SIZE = (1 << 64) - 1
_NULL = ffi.NULL


def _argument_type(function: Any, position: int) -> Any:
    """cffi takes 30 ms to parse a type's name, but a function already knows its arguments' types."""
    return ffi.typeof(function).args[position]


def _field_type(pointer_type: Any, name: str) -> Any:
    return dict(pointer_type.item.fields)[name].type


_BUFFER_DESCRIPTOR = _argument_type(lib.wgpuDeviceCreateBuffer, 1)
_GROUP_DESCRIPTOR = _argument_type(lib.wgpuDeviceCreateBindGroup, 1)
_GROUP_LAYOUT_DESCRIPTOR = _argument_type(lib.wgpuDeviceCreateBindGroupLayout, 1)
_PIPELINE_LAYOUT_DESCRIPTOR = _argument_type(lib.wgpuDeviceCreatePipelineLayout, 1)
_MODULE_DESCRIPTOR = _argument_type(lib.wgpuDeviceCreateShaderModule, 1)
_PIPELINE_DESCRIPTOR = _argument_type(lib.wgpuDeviceCreateComputePipeline, 1)
_MAP_CALLBACK_INFO = _argument_type(lib.wgpuBufferMapAsync, 4)


def _array(pointer_type: Any, count: int) -> tuple[Any, Any]:
    """Zeroed room for `count` items, and the object that owns it."""
    owner = ffi.from_buffer(bytearray(max(count, 1) * ffi.sizeof(pointer_type.item)))
    return ffi.cast(pointer_type, owner), owner


class Mapping:
    """A staging buffer's requests to be mapped."""

    def __init__(self, handle: Handle, writing: bool) -> None:
        self._handle = handle
        self._mode = lib.WGPUMapMode_Write if writing else lib.WGPUMapMode_Read
        # Ctrl-C inside a Python callback would be swallowed. This one is C code: it only keeps its arguments.
        self._outcome = BaseException()
        callback_type = dict(_MAP_CALLBACK_INFO.fields)["callback"].type
        self._callback = ffi.callback(callback_type, self._outcome.__init__)  # type: ignore[misc]
        self._info = {"mode": lib.WGPUCallbackMode_AllowProcessEvents, "callback": self._callback}

    def request(self, nbytes: int) -> None:
        self._outcome.args = ()
        libf.wgpuBufferMapAsync(self._handle, self._mode, 0, nbytes, self._info)

    def is_answered(self) -> bool:
        return bool(self._outcome.args)

    def bytes(self, nbytes: int) -> HostArray:
        """The mapped memory, valid until `unmap`."""
        if self._outcome.args[0] != lib.WGPUMapAsyncStatus_Success:
            raise RuntimeError("the GPU driver could not map a staging buffer")
        return np.frombuffer(ffi.buffer(lib.wgpuBufferGetMappedRange(self._handle, 0, nbytes), nbytes), np.uint8)

    def unmap(self) -> None:
        lib.wgpuBufferUnmap(self._handle)


class Connection:
    """An open device and its queue."""

    def __init__(self, adapter: Adapter) -> None:
        self._owner = adapter.handle.request_device_sync(required_features=sorted(OPTIONAL_FEATURES & adapter.features))
        self._device = self._owner._internal
        self._queue = self._owner.queue._internal
        self._group_layouts: dict[tuple[bool, ...], Handle] = {}
        self._group = ffi.new(_GROUP_DESCRIPTOR)
        self._entries, self._entries_owner = _array(_field_type(_GROUP_DESCRIPTOR, "entries"), 64)
        self._group.entries = self._entries
        for binding in range(64):
            self._entries[binding].binding = binding
            self._entries[binding].size = _WHOLE_SIZE

        # Parameters that do not go in immediates share one uniform buffer, at a dynamic offset each.
        usage = wgpu.BufferUsage.UNIFORM | wgpu.BufferUsage.COPY_DST
        self.parameter_buffer = self.create_buffer(PARAMETER_BUFFER_BYTES + MAX_PARAMETER_BYTES, usage)
        self._parameter_layout = self._create_group_layout([lib.WGPUBufferBindingType_Uniform])
        self._entries[0].size = MAX_PARAMETER_BYTES
        self._parameter_group = self._create_group(self._parameter_layout, [self.parameter_buffer])
        self._entries[0].size = _WHOLE_SIZE

    def create_buffer(self, nbytes: int, usage: int) -> Handle:
        descriptor = ffi.new(_BUFFER_DESCRIPTOR, {"size": nbytes, "usage": usage})
        try:
            return ffi.gc(libf.wgpuDeviceCreateBuffer(self._device, descriptor), lib.wgpuBufferRelease)
        except wgpu.GPUError as error:
            raise MemoryError(str(error)) from None

    def create_pipeline(self, source: str, writable: tuple[bool, ...], immediate_bytes: int, checked: bool) -> Handle:
        """Compiles `main` of `source`. With no `immediate_bytes` its parameters come from the parameter buffer."""
        groups = [self._group_layout(writable)] + ([] if immediate_bytes else [self._parameter_layout])
        layouts, _layouts_owner = _array(_field_type(_PIPELINE_LAYOUT_DESCRIPTOR, "bindGroupLayouts"), len(groups))
        layouts[0 : len(groups)] = groups
        fields = {"bindGroupLayoutCount": len(groups), "bindGroupLayouts": layouts, "immediateSize": immediate_bytes}
        code, entry_point = ffi.from_buffer(source.encode()), ffi.from_buffer(b"main")
        chain = {"sType": lib.WGPUSType_ShaderSourceWGSL}
        wgsl = ffi.new("WGPUShaderSourceWGSL *", {"chain": chain, "code": (code, len(code))})
        checks = lib.WGPUShaderRuntimeChecks_BoundsChecks | lib.WGPUShaderRuntimeChecks_ForceLoopBounding
        try:
            layout = libf.wgpuDeviceCreatePipelineLayout(self._device, ffi.new(_PIPELINE_LAYOUT_DESCRIPTOR, fields))
            layout = ffi.gc(layout, lib.wgpuPipelineLayoutRelease)
            descriptor = ffi.new(_MODULE_DESCRIPTOR, {"nextInChain": ffi.addressof(wgsl, "chain")})
            module = libf.wgpuDeviceCreateShaderModuleTrusted(self._device, descriptor, checks if checked else 0)
            module = ffi.gc(module, lib.wgpuShaderModuleRelease)
            stage = {"module": module, "entryPoint": (entry_point, len(entry_point))}
            descriptor = ffi.new(_PIPELINE_DESCRIPTOR, {"layout": layout, "compute": stage})
            return ffi.gc(
                libf.wgpuDeviceCreateComputePipeline(self._device, descriptor), lib.wgpuComputePipelineRelease
            )
        except wgpu.GPUError as error:
            raise KernelCompileError(str(error)) from None

    def create_bind_group(self, writable: tuple[bool, ...], buffers: Sequence[Handle]) -> Handle:
        return self._create_group(self._group_layout(writable), buffers)

    def _create_group(self, layout: Handle, buffers: Sequence[Handle]) -> Handle:
        entries, group = self._entries, self._group
        for binding, buffer in enumerate(buffers):
            entries[binding].buffer = buffer
        group.layout, group.entryCount = layout, len(buffers)
        return ffi.gc(lib.wgpuDeviceCreateBindGroup(self._device, group), lib.wgpuBindGroupRelease)

    def _group_layout(self, writable: tuple[bool, ...]) -> Handle:
        if writable not in self._group_layouts:
            kinds = (lib.WGPUBufferBindingType_ReadOnlyStorage, lib.WGPUBufferBindingType_Storage)
            self._group_layouts[writable] = self._create_group_layout([kinds[flag] for flag in writable])
        return self._group_layouts[writable]

    def _create_group_layout(self, kinds: Sequence[int]) -> Handle:
        entries, _owner = _array(_field_type(_GROUP_LAYOUT_DESCRIPTOR, "entries"), len(kinds))
        for binding, kind in enumerate(kinds):
            entry = entries[binding]
            entry.binding, entry.visibility, entry.buffer.type = binding, lib.WGPUShaderStage_Compute, kind
            entry.buffer.hasDynamicOffset = kind == lib.WGPUBufferBindingType_Uniform
        descriptor = ffi.new(_GROUP_LAYOUT_DESCRIPTOR, {"entryCount": len(kinds), "entries": entries})
        return ffi.gc(libf.wgpuDeviceCreateBindGroupLayout(self._device, descriptor), lib.wgpuBindGroupLayoutRelease)

    def encode(self, dispatches: Sequence[Dispatch], copies: Sequence[Copy]) -> Handle:
        """A valid command buffer of the dispatches, and then the copies."""
        encoder = lib.wgpuDeviceCreateCommandEncoder(self._device, _NULL)
        try:
            if dispatches:
                self._encode_pass(encoder, dispatches)
            for copy in copies:
                lib.wgpuCommandEncoderCopyBufferToBuffer(encoder, *copy)
            return ffi.gc(libf.wgpuCommandEncoderFinish(encoder, _NULL), lib.wgpuCommandBufferRelease)
        finally:
            lib.wgpuCommandEncoderRelease(encoder)

    def _encode_pass(self, encoder: Handle, dispatches: Sequence[Dispatch]) -> None:
        compute = lib.wgpuCommandEncoderBeginComputePass(encoder, _NULL)
        try:
            current = None
            for pipeline, group, parameters, offset, width, height in dispatches:
                if pipeline is not current:
                    lib.wgpuComputePassEncoderSetPipeline(compute, pipeline)
                    current = pipeline
                lib.wgpuComputePassEncoderSetBindGroup(compute, 0, group, 0, _NULL)
                if offset is None:
                    lib.wgpuComputePassEncoderSetImmediates(compute, 0, parameters, len(parameters))
                else:
                    lib.wgpuComputePassEncoderSetBindGroup(compute, 1, self._parameter_group, 1, (offset,))
                lib.wgpuComputePassEncoderDispatchWorkgroups(compute, width, height, 1)
            lib.wgpuComputePassEncoderEnd(compute)
        finally:
            lib.wgpuComputePassEncoderRelease(compute)

    def submit(self, commands: Handle, recorded: list[Dispatch]) -> None:
        """Submits, and empties `recorded`. Python takes no signal between these two statements."""
        del recorded[:]
        lib.wgpuQueueSubmit(self._queue, 1, (commands,))

    def write(self, buffer: Handle, offset: int, data: Any) -> None:
        """Copies `data` now. It lands ahead of the next submit's commands."""
        source = ffi.from_buffer(data)
        libf.wgpuQueueWriteBuffer(self._queue, buffer, offset, source, len(source))

    def poll(self) -> bool:
        """Runs the callbacks that are due, without blocking, and says whether the queue is idle."""
        # wgpu-native returns a one-byte bool where its header promises four.
        return bool(lib.wgpuDevicePoll(self._device, False, _NULL) & 0xFF)
