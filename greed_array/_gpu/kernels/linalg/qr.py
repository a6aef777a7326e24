"""Householder QR: one panel for thin matrices, and block reflectors applied by matrix products for the rest."""

from typing import Literal

from ...._core.elementwise import apply
from ...._core.ops import OPS
from ...._core.values import Value, View
from ...context import Context
from .blocks import as_stack
from .exponents import column_exponents, scaled
from .householder import block_reflector, expand, lapack_signs, panel_width, reflect

# Each column's largest entry is brought to this power of two: as high as lets a float32 sum of squares stay finite.
_WORKING_EXPONENT = 40.0


def qr(gpu: Context, matrices: Value, mode: Literal["reduced", "complete", "r"]) -> tuple[View | None, View]:
    *batch, rows, columns = matrices.shape
    inner = rows if mode == "complete" else min(rows, columns)
    q_shape, r_shape = (*batch, rows, inner), (*batch, inner, columns)
    if not matrices.size:
        return None if mode == "r" else _identities(gpu, q_shape, matrices), gpu.empty(r_shape, matrices.dtype)
    if mode != "r":
        gpu.check_buffer(q_shape, matrices.dtype)

    stack = as_stack(gpu, matrices)
    exponents = column_exponents(gpu, stack)
    work = gpu.copy(scaled(stack, apply(OPS["subtract"], _WORKING_EXPONENT, exponents)))
    width = gpu.plan(panel_width, work.dtype)
    q, r = (
        _thin(gpu, work, inner, mode != "r")
        if max(inner, columns) <= width
        else _blocked(gpu, work, inner, mode != "r")
    )
    unscaled = gpu.copy(scaled(r, apply(OPS["subtract"], exponents, _WORKING_EXPONENT)))
    return q and q.in_shape(q_shape), unscaled.in_shape(r_shape)


def _identities(gpu: Context, shape: tuple[int, ...], like: Value) -> View:
    result = gpu.zeros(shape, like.dtype)
    gpu.fill(result.diagonal(), 1)
    return result


def _thin(gpu: Context, work: View, inner: int, wants_q: bool) -> tuple[View | None, Value]:
    count, rows, columns = work.shape
    r = (
        gpu.zeros((count, inner, columns), work.dtype)
        if inner > columns
        else gpu.empty((count, inner, columns), work.dtype)
    )
    levels = reflect(gpu, work, r)
    if not wants_q:
        return None, r
    q = work if inner == columns else gpu.empty((count, rows, inner), work.dtype)
    expand(gpu, levels, q)
    if len(levels) == 1:
        return q, r
    signs = lapack_signs(gpu, q)
    gpu.assign(q, apply(OPS["multiply"], q, signs[:, None, :]))
    return q, apply(OPS["multiply"], r, signs[:, :, None])


def _blocked(gpu: Context, work: View, inner: int, wants_q: bool) -> tuple[View | None, Value]:
    count, rows, columns = work.shape
    width, steps = gpu.plan(panel_width, work.dtype), min(rows, columns)
    r = gpu.zeros((count, inner, columns), work.dtype)
    reflectors = {}
    for start in range(0, steps, width):
        stop = min(start + width, steps)
        reflectors[start] = block_reflector(gpu, work[:, start:, start:stop], r[:, start:stop, start:stop])
        if stop < columns:
            reflectors[start].apply(gpu, work[:, start:, stop:], inverse=True)
            gpu.assign(r[:, start:stop, stop:], work[:, start:stop, stop:])
    if not wants_q:
        return None, r
    q = _identities(gpu, (count, rows, inner), work)
    for start, reflector in reversed(reflectors.items()):
        reflector.apply(gpu, q[:, start:, start:], inverse=False)
    return q, r
