"""Finds the WebGPU adapters of this machine, best first."""

import os
import sys
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from typing import Any

_FEATURES = {
    "immediates": "WGPUNativeFeature_Immediates",
    "shader-f64": "WGPUNativeFeature_ShaderF64",
    "shader-int64": "WGPUNativeFeature_ShaderInt64",
    "subgroup": "WGPUNativeFeature_Subgroup",
    "timestamp-query": "WGPUFeatureName_TimestampQuery",
}
_TYPES = ("DiscreteGPU", "IntegratedGPU", "Unknown", "CPU")
# From wgpu.h, which writes them as shifts that cffi cannot read.
_VULKAN, _OPENGL, _METAL, _DX12 = 1, 2, 4, 8
_DEBUG, _DISCARD_LABELS = 1, 4
# Asking for the count first would question every driver twice.
_MAX_ADAPTERS = 4096


@dataclass(frozen=True, eq=False)
class Adapter:
    """One GPU, or software rasteriser, through one back end."""

    name: str
    backend: str
    driver: str
    kind: str
    # The maker's PCI identifier.
    vendor: int
    # Those that we use, with their codes in the C API.
    features: dict[str, int]
    # By their names in the C API.
    limits: dict[str, int]
    handle: Any
    process: int = field(default_factory=os.getpid)

    @property
    def is_hardware(self) -> bool:
        return self.kind != "CPU"

    @property
    def shares_host_memory(self) -> bool:
        return self.kind != "DiscreteGPU"

    @property
    def needs_bounds_checks(self) -> bool:
        """The other back ends keep an access out of range inside its buffer by themselves."""
        return self.backend == "Metal"

    def __str__(self) -> str:
        return f"{self.name} ({self.backend})"


@cache
def find_adapters() -> tuple[Adapter, ...]:
    """Hardware before software. OpenGL is slow to start, so it is tried only if nothing else finds a GPU."""
    # Mesa's device-selection layer prints an error where there is no desktop.
    os.environ.setdefault("NODEVICE_SELECT", "1")
    found = _enumerate(_VULKAN | _METAL) + _direct3d_adapters()
    if not any(adapter.is_hardware for adapter in found):
        found += _enumerate(_OPENGL)
    # NVIDIA's OpenGL adapter is listed with a context that is too old for compute shaders.
    usable = [adapter for adapter in found if adapter.limits["maxComputeInvocationsPerWorkgroup"]]
    return tuple(sorted(usable, key=lambda adapter: _TYPES.index(adapter.kind)))


def _direct3d_adapters() -> list[Adapter]:
    """With Microsoft's newer shader compiler, DXC, if it is there and loads. Every Windows has the older FXC."""
    if sys.platform != "win32":
        return []
    dxc = _dxc_path()
    return (_enumerate(_DX12, dxc) if dxc else []) or _enumerate(_DX12)


def _dxc_path() -> str | None:
    """The one that the user names, or else that of the `dxc` extra, or else one on the PATH."""
    # Imported here because it adds a sixth to the time that importing this package takes.
    from ctypes.util import find_library

    if named := os.environ.get("GREED_DXC", "").strip():
        return None if named.lower() == "off" else named
    if (package := find_spec("slangpy")) and package.origin:
        return os.path.join(os.path.dirname(package.origin), "dxcompiler.dll")
    return find_library("dxcompiler")


def _enumerate(backends: int, dxc: str = "") -> list[Adapter]:
    # Imported here because wgpu takes half a second to load.
    from .bindings import NULL, argument_type, ffi, kept_forever, lib, new_argument, new_array

    # wgpu's default flags make each device compile shaders for indirect calls, of which we make none.
    extras = ffi.new("WGPUInstanceExtras *", {"chain": {"sType": lib.WGPUSType_InstanceExtras}})
    extras.backends, extras.flags = backends, _DISCARD_LABELS
    if backends == _DX12 and not dxc:
        # This turns off FXC's optimiser, which takes minutes over emulated float64. The driver has its own.
        extras.flags |= _DEBUG
    extras.dx12ShaderCompiler = lib.WGPUDx12Compiler_Dxc if dxc else lib.WGPUDx12Compiler_Fxc
    path = ffi.from_buffer(dxc.encode())
    extras.dxcPath = path, len(path)
    descriptor = new_argument(lib.wgpuCreateInstance, 0, nextInChain=ffi.addressof(extras, "chain"))
    instance = kept_forever(lib.wgpuCreateInstance(descriptor))
    handles, _owner = new_array(argument_type(lib.wgpuInstanceEnumerateAdapters, 2), _MAX_ADAPTERS)
    count = lib.wgpuInstanceEnumerateAdapters(instance, NULL, handles)
    return [_describe(handles[index]) for index in range(count)]


def _describe(handle: Any) -> Adapter:
    from .bindings import ffi, field_type, lib, new_argument, text_of

    info, limits = new_argument(lib.wgpuAdapterGetInfo, 1), new_argument(lib.wgpuAdapterGetLimits, 1)
    lib.wgpuAdapterGetInfo(handle, info)
    lib.wgpuAdapterGetLimits(handle, limits)

    def enum_name(member: str) -> str:
        return str(field_type(ffi.typeof(info), member).elements[getattr(info, member)]).partition("_")[2]

    codes = {name: getattr(lib, constant) for name, constant in _FEATURES.items()}
    return Adapter(
        name=text_of(info.device),
        backend=enum_name("backendType"),
        driver=text_of(info.description),
        kind=enum_name("adapterType"),
        vendor=info.vendorID,
        features={name: code for name, code in codes.items() if lib.wgpuAdapterHasFeature(handle, code) & 0xFF},
        limits={name: getattr(limits, name) for name in dir(limits) if name != "nextInChain"},
        handle=handle,
    )
