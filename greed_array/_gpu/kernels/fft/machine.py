"""What the transform kernels can do on a device."""

from typing import NamedTuple

from ...._core import dtypes
from ...._core.dtypes import DType
from ...codegen.traits import Traits

# Below this many points, a job does not earn kernels of its own. Only its size may decide that: the two kinds of
# kernel round differently, and a call must not change its bits when it is repeated.
MIN_FIXED_SIZE = 1 << 18
RADICES = (2, 3, 4, 5, 6, 7, 8, 9)
FEW_RADICES = (2, 3, 4, 5)
THREADS = 256
# Apple's GPUs may refuse more, without a word.
_MOST_THREADS = 384
# The points that one thread can keep in registers, in bytes. A software adapter takes long to compile so many.
_THREAD_BYTES, _SOFTWARE_THREAD_BYTES = 320, 64
# A dispatch takes about as long as a pass over this many bytes.
_DISPATCH_BYTES = 1 << 24


class Machine(NamedTuple):
    """The limits for one dtype on one device, in a job of some size."""

    dtype: DType
    workgroup_bytes: int
    most_threads: int
    # Whether each pass has a kernel compiled for its length, and not the general one.
    fixes_lengths: bool
    # The most points that a workgroup holds.
    capacity: int
    # The radices that there are butterflies for.
    radices: tuple[int, ...]
    # In passes over the job's data.
    dispatch_cost: float


def compiles_quickly(traits: Traits) -> bool:
    """For FXC and for a software adapter, each butterfly and each unrolled loop adds much to the compile."""
    return traits.is_hardware and not traits.through_hlsl


def machine_for(traits: Traits, dtype: DType, size: int) -> Machine:
    emulated = dtype is dtypes.complex128 and not traits.native_float64
    cells = traits.workgroup_bytes // dtype.itemsize
    limits = traits.workgroup_bytes, min(traits.workgroup_size, _MOST_THREADS)
    dispatch_cost = min(_DISPATCH_BYTES / (1 << (size * dtype.itemsize).bit_length() - 1), 16)
    # FXC would take minutes over each length, and in every process.
    if size >= MIN_FIXED_SIZE and not emulated and not traits.through_hlsl:
        # The parts of a point take turns in workgroup memory, and some room goes to padding.
        held = (_THREAD_BYTES if traits.is_hardware else _SOFTWARE_THREAD_BYTES) // dtype.itemsize
        capacity = min(cells * 15 // 8, THREADS * held)
        radices = tuple(range(2, 33 if dtype is dtypes.complex64 else 21))
        return Machine(dtype, *limits, True, capacity, radices, dispatch_cost)
    radices = (2,) if emulated else RADICES if compiles_quickly(traits) else FEW_RADICES
    capacity = min(cells // (2 * THREADS), 12) * THREADS
    return Machine(dtype, *limits, False, capacity, radices, dispatch_cost)
