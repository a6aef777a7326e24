"""Whether fused needles are among some members, by a hash table of those."""

from ..._core import dtypes
from ..._core.layout import Shape
from ..._core.values import Value, View
from ..codegen.expression import Form, result_dtype
from ..codegen.fusion import lay_out
from ..context import Context
from ..runtime.kernel import Kernel
from .keys import ordering

_THREADS = 256
# A subgroup waits for its longest search, so a table is left mostly empty while that keeps it in the cache.
_SLOTS_PER_MEMBER, _CACHED_SLOTS, _LEAST_SLOTS_PER_MEMBER = 8, 1 << 22, 2


def contains(gpu: Context, members: Value, needles: Value, inverts: bool) -> View:
    out = gpu.empty(needles.shape, dtypes.bool_)
    if count := out.size:
        members = gpu.resident(members)
        size = members.size
        slots = max(min(_SLOTS_PER_MEMBER * size, _CACHED_SLOTS), _LEAST_SLOTS_PER_MEMBER * size)
        fused = gpu.expression(needles, count, 3)
        insert, look_up, parameters = gpu.plan(_plan, fused.form, needles.shape)
        table = gpu.zeros((slots,), dtypes.uint32)
        hashing = (slots, (1 << size.bit_length()) - 1, members.offset, members.strides[0] & 0xFFFFFFFF, 0, 0)
        insert.launch(-(-size // _THREADS), [members, table], size, *hashing)
        buffers, operand = [*fused.buffers, members, table, out], (*parameters, *fused.offsets, *fused.numbers)
        look_up.launch(-(-count // (4 * _THREADS)), buffers, count, inverts, *operand, *hashing)
    return out


def _plan(gpu: Context, form: Form, shape: Shape) -> tuple[Kernel, Kernel, tuple[int, ...]]:
    dtype = result_dtype(form.steps)
    keys = ordering(dtype, False).dtype
    fused, parameters = lay_out(form.steps, form.accesses, shape, (), range(len(shape)), 4)
    return gpu.kernel("sets/insert", T=keys), gpu.kernel("sets/look_up", T=keys, S=dtype, operand=fused), parameters
