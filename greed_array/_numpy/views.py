"""Views that NumPy has and the standard lacks."""

from collections.abc import Sequence
from types import SimpleNamespace

from .._array.array import Array, wrap
from .._core import layout
from .._core.layout import Axes
from .._standard.manipulation import permute_dims, view_of


def transpose(a: Array, axes: Sequence[int] | None = None) -> Array:
    """A view with the axes in this order, or else reversed."""
    return wrap(view_of(a)).T if axes is None else permute_dims(a, layout.as_integers(axes))


def swapaxes(a: Array, axis1: int, axis2: int) -> Array:
    """A view with two axes exchanged."""
    view = view_of(a)
    order = list(range(len(view.shape)))
    first, second = layout.as_axis(axis1, len(order)), layout.as_axis(axis2, len(order))
    order[first], order[second] = second, first
    return wrap(view.permuted(order))


def sliding_window_view(x: Array, window_shape: int | tuple[int, ...], axis: Axes = None) -> Array:
    """A view of every window over these axes, with the windows' own axes last. It is read-only if they overlap."""
    view, window = view_of(x), layout.as_shape(window_shape)
    ndim = len(view.shape)
    axes = range(ndim) if axis is None else [layout.as_axis(each, ndim) for each in layout.as_integers(axis)]
    if len(window) != len(axes):
        raise ValueError(f"window_shape {window} needs one extent for each of the axes {tuple(axes)}")
    shape = list(view.shape)
    for each, extent in zip(axes, window):
        if extent > shape[each]:
            raise ValueError(f"window_shape {window} is larger than the array, of shape {view.shape}")
        shape[each] -= extent - 1
    strides = (*view.strides, *(view.strides[each] for each in axes))
    return wrap(view.restrided(layout.as_shape((*shape, *window)), strides))


# Where xarray looks for it, as in NumPy.
lib = SimpleNamespace(stride_tricks=SimpleNamespace(sliding_window_view=sliding_window_view))
