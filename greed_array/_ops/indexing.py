"""Indexing with masks and integer arrays, by NumPy's rules.

The basic part of a key is applied as a view. What remains indexes a run of neighbouring axes of that view.
"""

import operator
from typing import Any

from .._core import dtypes, elementwise, memory, placement
from .._core.bounds import check_bounds
from .._core.c_api import weak_reference
from .._core.combiners import canonical_combiner
from .._core.elementwise import apply
from .._core.layout import Shape
from .._core.locking import lock
from .._core.ops import OPS
from .._core.values import ArrayBase, Node, Scalar, Value, View, size_of
from .._host import shortcuts
from .positions import common_shape, fitted, index_value, true_positions

_ALL = slice(None)
_GET, _PUT = "indexing", "indexed assignment"
# Moving an element through an index, in the units of `Crossover.work`.
INDEXED_WORK = 4


class _Selection:
    """`arrays`, masks and integers, index `base` from `axis` on. `origins` are their axes as the user counts them."""

    __slots__ = ("arrays", "axis", "base", "origins")

    def __init__(self, value: Value, key: Any) -> None:
        self.base, self.axis = value, 0
        if type(key) is not tuple and isinstance(key, ArrayBase) and _needs_no_parsing(key._value, value.shape):
            self.arrays: list[Value] = [key._value]
            self.origins = [0]
        else:
            self.arrays, self.origins = [], []
            self._parse(value, [_item(each, value) for each in (key if isinstance(key, tuple) else (key,))])

    def _parse(self, value: Value, items: list[Any]) -> None:
        shape = value.shape
        spare = len(shape)
        for item in items:
            spare -= _axes_taken(item)
        if spare < 0:
            raise IndexError(f"too many indices for array: its shape is {shape}, but {len(shape) - spare} were indexed")

        basic: list[Any] = []
        indexed: list[int] = []
        # Runs of neighbouring advanced items. Beside an array, an integer is one too.
        runs, in_run = 0, False
        origin = kept = 0
        for item in items:
            is_array = type(item) is View or type(item) is Node
            if (is_array or type(item) is int) != in_run:
                in_run = not in_run
                runs += in_run
            taken = spare if item is Ellipsis else _axes_taken(item)
            if is_array:
                self._add(item, shape[origin : origin + taken], origin)
                basic += [_ALL] * taken or [None]
                indexed += range(kept, kept + (taken or 1))
                kept += taken or 1
            else:
                basic.append(item)
                kept += 1 if item is None else 0 if type(item) is int else taken
            origin += taken

        if len(self.arrays) < len(items) or None in basic:
            self.base = view = memory.as_view(value)[tuple(basic)]
            if runs > 1 and indexed:
                self.base = view.permuted(indexed + [each for each in range(len(view.shape)) if each not in indexed])
            elif indexed:
                self.axis = indexed[0]

    def _add(self, array: Value, extents: Shape, origin: int) -> None:
        if array.dtype is dtypes.bool_ and array.shape != extents:
            for axis, (own, extent) in enumerate(zip(array.shape, extents), origin):
                if own not in (0, extent):
                    raise IndexError(
                        f"boolean index did not match indexed array along axis {axis}; size of axis is {extent} "
                        f"but size of corresponding boolean axis is {own}"
                    )
        # A 0-d mask indexes a new axis of length 1.
        self.arrays.append(array if extents else memory.reshaped(array, (1,)))
        self.origins.append(origin)

    def lone_mask(self) -> Value | None:
        """The only array, if it is a mask that is not empty."""
        mask = self.arrays[0]
        return mask if len(self.arrays) == 1 and mask.dtype is dtypes.bool_ and 0 not in mask.shape else None

    def indices(self) -> tuple[list[Value], Shape, bool]:
        """One integer array for each indexed axis, the shape of the result, and whether they all come from masks."""
        indices: list[Value] = []
        from_masks = True
        for array in self.arrays:
            if array.dtype is dtypes.bool_:
                indices += true_positions(array, dtypes.int32)
            else:
                indices.append(array)
                from_masks = False
        shape, axis, batch = self.base.shape, self.axis, common_shape([index.shape for index in indices])
        return indices, shape[:axis] + batch + shape[axis + len(indices) :], from_masks

    def explained(self, error: IndexError, shape: Shape, operation: str) -> IndexError:
        """An executor's error, with the axis counted in the user's array of this shape."""
        for array, origin in zip(self.arrays, self.origins):
            if array.dtype is not dtypes.bool_ and placement.is_on_host(array):
                try:
                    check_bounds(memory.as_view(array).numpy(), shape[origin], origin, operation)
                except IndexError as precise:
                    return precise
        return error


def _needs_no_parsing(index: Value, shape: Shape) -> bool:
    """Whether a whole key is an array that indexes the leading axes of `shape` as it stands."""
    own = index.shape
    return (
        own != ()
        and shape != ()
        and (own == shape[: len(own)] if index.dtype is dtypes.bool_ else index.dtype.kind in "iu")
    )


def _item(item: Any, indexed: Value) -> Any:
    """One item of a key as a slice, None, an ellipsis, an int or a value."""
    if type(item) is slice or type(item) is int or item is None or item is Ellipsis:
        return item
    if hasattr(item, "__index__") and not hasattr(item, "__len__") and not isinstance(item, bool):
        return operator.index(item)
    value = index_value(item, indexed.device)
    if value is not None:
        return value
    if hasattr(item, "__len__") and hasattr(item, "dtype"):
        raise IndexError(f"arrays used as indices must be of integer (or boolean) type, not {item.dtype}")
    raise IndexError(
        "only integers, slices (`:`), ellipsis (`...`), newaxis (`None`) and integer or boolean arrays are valid "
        f"indices, not this {type(item).__name__}"
    )


def _axes_taken(item: Any) -> int:
    if type(item) is View or type(item) is Node:
        return len(item.shape) if item.dtype is dtypes.bool_ else 1
    return item is not None and item is not Ellipsis


def get(value: Value, key: Any) -> Value:
    """`value[key]`, for a key that need not be basic."""
    selection = _Selection(value, key)
    base = selection.base
    if not selection.arrays:
        return memory.as_view(base) if base.shape else elementwise.convert(base, base.dtype)
    mask = selection.lone_mask()
    if mask is not None and mask.shape == base.shape:
        return placement.executor_for(base.size, base, mask).compress(mask, base)
    indices, shape, from_masks = selection.indices()
    executor = placement.executor_for(INDEXED_WORK * size_of(shape), base, *indices)
    try:
        return executor.gather(base, indices, "" if from_masks else _GET, selection.axis)
    except IndexError as error:
        raise selection.explained(error, value.shape, _GET) from None


def put(target: View, key: Any, source: Value | Scalar) -> None:
    """`target[key] = source`, for a key that need not be basic."""
    selection = _Selection(target, key)
    base, axis = memory.as_view(selection.base), selection.axis
    if not selection.arrays:
        return memory.assign(base, source)
    mask = selection.lone_mask()
    if mask is not None:
        if len(source.shape) > 1 and selection.base is target and mask.shape == target.shape:
            raise TypeError(f"assignment through a mask takes a 0- or 1-dimensional value, not shape {source.shape}")
        after = len(base.shape) - axis - len(mask.shape)
        if len(source.shape) <= after or source.shape[-1 - after] == 1:
            return _fill(base, mask, axis, source)
        line = base.reshaped((base.size,)) if mask.shape == base.shape and len(source.shape) == 1 else None
        if line is not None and not isinstance(source, Scalar):
            source = elementwise.as_dtype(source, line.dtype)
            with lock:
                return memory.begin_write(0, line, mask, source).expand(line, mask, source)
    indices, shape, from_masks = selection.indices()
    source = fitted(source, shape, base.dtype)
    # A host target is small, so it moves only for a GPU operand.
    with lock:
        executor = memory.begin_write(0, base, source, *indices)
        try:
            executor.scatter(base, indices, source, "" if from_masks else _PUT, axis, distinct=from_masks)
        except IndexError as error:
            raise selection.explained(error, target.shape, _PUT) from None


def put_deferred(array: ArrayBase, mask: Value, source: Value | Scalar) -> bool:
    """`array[mask] = source` as a longer expression, if the array is deferred and has no view. Says whether it was."""
    if type(array._value) is not Node or source.shape or mask.dtype is not dtypes.bool_:
        return False
    # Another thread may be writing to other elements.
    with lock:
        target = array._value
        is_free = type(target) is Node and target.stored is None and target.promised_storage is None
        if not is_free or not target.shape or mask.shape != target.shape:
            return False
        source = fitted(source, (), target.dtype)
        element = source.number if isinstance(source, Scalar) else source
        array._value = value = apply(OPS["where"], mask, element, target)
        if type(value) is Node:
            value.holder = weak_reference(array)
    return True


def combine_at(op: str, target: View, key: Any, source: Value | Scalar) -> None:
    """`op.at(target, key, source)` for one of `COMBINERS`: unlike in `put`, every repeat of an index counts."""
    selection = _Selection(target, key)
    if not selection.arrays:
        selection = _Selection(memory.as_view(selection.base), True)
    base = memory.as_view(selection.base)
    indices, shape, from_masks = selection.indices()
    if isinstance(source, Scalar):
        source = Scalar(dtypes.coerce(source.number, base.dtype), base.dtype)
    source = fitted(source, shape, base.dtype)
    operation = f"{op}.at"
    with lock:
        executor = memory.begin_write(0, base, source, *indices)
        try:
            op = canonical_combiner(op, base.dtype)
            executor.combine(base, op, indices, source, "" if from_masks else operation, selection.axis)
        except IndexError as error:
            raise selection.explained(error, target.shape, operation) from None


def _fill(target: View, mask: Value, axis: int, source: Value | Scalar) -> None:
    """Writes the same thing wherever `mask` holds. How often that is never has to be known."""
    stop, ndim = axis + len(mask.shape), len(target.shape)
    shape = (*target.shape[:axis], 1, *target.shape[stop:])
    source = fitted(source, shape, target.dtype)
    if not isinstance(source, Scalar) and source.shape:
        spread = memory.as_view(source)[(None,) * (len(shape) - len(source.shape))]
        source = spread[(_ALL,) * axis + (None,) * (stop - axis - 1)]
    if stop < ndim:
        mask = memory.as_view(mask)[(..., *(None,) * (ndim - stop))]
    with lock:
        executor = memory.begin_write(0, target, mask, source)
        if executor is target.device._host:
            shortcuts.fill(target, mask, source)
        else:
            executor.assign(
                target, apply(OPS["where"], mask, source.number if isinstance(source, Scalar) else source, target)
            )
