"""Reductions of a fused operand over any axes."""

from functools import lru_cache
from math import nan, prod
from typing import NamedTuple

from ..._core import dtypes, layout
from ..._core.executor import Reducer
from ..._core.layout import Shape, Strides
from ..._core.values import Node, Value, View
from ..codegen.expression import Access, Step, result_dtype
from ..codegen.fusion import lay_out
from ..context import Context
from ..runtime.kernel import Kernel
from ..runtime.runtime import MAX_BYTES

_THREADS = 256
# Enough workgroups to fill a large GPU several times over.
_WANTED_GROUPS = 4096
# The units of four elements that one thread combines in a row. The upper bound also bounds the rounding error.
_MIN_UNITS, _MAX_UNITS = 8, 64
# A shorter row gets one thread, so its bits do not depend on how many rows there are.
_FEW_UNITS = 8
# A thread starts loading this many units before it needs the first, unless an element's cost is past `_HEAVY`.
_TURNS = 2
_HEAVY = 60
_POSITIONS = ("argmin", "argmax")
_STATES = dict.fromkeys(_POSITIONS, "position") | {"var": "moments", "norm": "norm"}
# Below this size, reading a transposed operand against its grain costs less than a copy.
WORTH_TRANSPOSING = 1 << 18


# A launch's workgroups, and the parameters of shaders/reduce/reduce.wgsl that come before the divisor.
Pass = tuple[int, tuple[int, ...]]


class _Plan(NamedTuple):
    kernel: Kernel
    first: Pass
    merge: Pass | None
    # The elements that the partial states take.
    partial_count: int
    parameters: tuple[int, ...]


def reduce(gpu: Context, reducer: Reducer, value: Value, axes: tuple[int, ...], divisor: float = 1) -> View:
    if isinstance(value, View):
        return reduce_in_order(gpu, reducer, value, axes, value.strides, divisor)
    # The order of a floating sum must not depend on whether the value has been stored, and stored it is row-major.
    strides = layout.contiguous_strides(value.shape)
    if len(value.shape) > 1 and value.size >= WORTH_TRANSPOSING and (own := _transposed_strides(value)):
        if value.dtype.kind in "biu" or value.size * value.dtype.itemsize > gpu.max_bytes:
            strides = own
        else:
            value = gpu.resident(value)
    return reduce_in_order(gpu, reducer, value, axes, strides, divisor)


def _transposed_strides(node: Node) -> Strides | None:
    """The strides of a full-size operand whose fastest axis is not the last, if there is one."""
    last = max(axis for axis, extent in enumerate(node.shape) if extent > 1)
    pending, seen = [node], {node}
    for each in pending:
        for arg in each.args:
            view = arg.stored if isinstance(arg, Node) else arg
            if isinstance(view, View) and view.shape == node.shape and view.strides[last]:
                if layout.fastest_axis(view.shape, view.strides) != last:
                    return view.strides
            elif isinstance(arg, Node) and arg not in seen:
                seen.add(arg)
                pending.append(arg)
    return None


def reduce_in_order(
    gpu: Context, reducer: Reducer, value: Value, axes: tuple[int, ...], strides: Strides, divisor: float = 1
) -> View:
    """Reduces in the order that suits an operand with these `strides`."""
    shape, dtype = value.shape, value.dtype
    kept, size, length = _extents(shape, axes)
    out = gpu.empty(kept, dtypes.int64 if reducer in _POSITIONS else dtype)
    if not size:
        identity = {"sum": 0, "norm": 0, "prod": 1}.get(reducer, complex(nan, nan) if dtype.kind == "c" else nan)
        return gpu.fill(out, identity) if out.size else out

    # Rows and their elements are indexed apart, so the whole may be larger than either limit.
    expression = gpu.expression(value, size if size < MAX_BYTES else max(length, MAX_BYTES - 1), own_buffers=2)
    kernel, first, merge, partial_count, parameters = gpu.plan(
        _plan, reducer, expression.steps, expression.accesses, shape, axes, strides
    )
    partials = gpu.empty((partial_count,), dtypes.uint32 if dtype.itemsize < 4 else dtype) if merge else out
    buffers = [*expression.buffers, partials, out]
    operand = (divisor, *parameters, *expression.offsets, *expression.numbers)
    if merge:
        gpu.runtime.stream.hold_next()
    kernel.launch(first[0], buffers, *first[1], *operand)
    if merge:
        kernel.launch(merge[0], buffers, *merge[1], *operand)
    return out


@lru_cache(maxsize=1024)
def _extents(shape: Shape, axes: tuple[int, ...]) -> tuple[Shape, int, int]:
    """The result's shape, and the elements in all and in one row."""
    kept = tuple([1 if axis in axes else extent for axis, extent in enumerate(shape)])
    return kept, prod(shape), prod([shape[axis] for axis in axes])


def _plan(
    gpu: Context,
    reducer: Reducer,
    steps: tuple[Step, ...],
    accesses: tuple[Access, ...],
    shape: Shape,
    axes: tuple[int, ...],
    strides: Strides,
) -> _Plan:
    state = "product" if reducer == "prod" and result_dtype(steps).kind in "fc" else _STATES.get(reducer, "fold")
    outer = [axis for axis in range(len(shape)) if axis not in axes]
    inner = list(axes) if state == "position" else layout.memory_order(strides, axes)
    length = prod(shape[axis] for axis in axes)
    rows = prod(shape) // length
    units = -(-length // 4)

    along_rows = rows == 1 or layout.fastest_axis(shape, strides) in axes
    if along_rows:
        # Four units a thread hide the cost of the tree, unless that would leave the GPU idle.
        wanted = 1 if units < _FEW_UNITS else max(units // 4, min(units, _THREADS * _THREADS // rows))
        lanes = min(_THREADS, 1 << (wanted.bit_length() - 1))
        slots = _THREADS // lanes
    else:
        run = layout.collapse(shape, [strides], outer)[0][-1]
        lanes = max(1, min(_THREADS // run if run <= _THREADS // 2 else 4, units // 4))
        slots = min(_THREADS // lanes, rows)
        slots -= slots % run if slots > run else 0

    per_thread = -(-units // lanes)
    blocks = -(-rows // slots)
    per_split = min(max(per_thread * blocks // _WANTED_GROUPS, _MIN_UNITS), _MAX_UNITS)
    # A second launch costs more than a somewhat longer first one.
    if per_thread <= min(2 * per_split, _MAX_UNITS) or (per_thread <= _MAX_UNITS and blocks >= _WANTED_GROUPS // 8):
        per_split = per_thread
    splits = -(-per_thread // per_split)

    fused, parameters = lay_out(steps, accesses, shape, outer, inner, 4 if along_rows else 1)
    dtype = result_dtype(steps)
    kernel = gpu.kernel(
        "reduce/reduce",
        reducer=reducer,
        state=state,
        T=dtype,
        O=dtypes.int64 if state == "position" else dtype,
        D=dtypes.real_of(dtype) if dtype.kind in "fc" else dtypes.float32,
        operand=fused,
        turns=1 if gpu.is_heavy(steps, _HEAVY) else _TURNS,
    )
    first = blocks * splits, (rows, length, slots, lanes, splits, 4 * lanes * per_split, False)
    lanes = min(_THREADS, 1 << (splits // 4).bit_length())
    merge = -(-rows // (_THREADS // lanes)), (rows, splits, _THREADS // lanes, lanes, 1, 0, True)
    # No state is larger than three words or three times its widest member.
    return _Plan(kernel, first, merge if splits > 1 else None, 3 * rows * splits, parameters)
