"""Householder QR: one panel for thin matrices, and block reflectors applied by matrix products for the rest."""

from typing import Literal

from ...._core.dtypes import DType
from ...._core.layout import Shape, Strides
from ...._core.values import Value, View
from ...context import Context
from ..script import Routine, Script
from .blocks import as_stack
from .copies import Effect, assign, copy, flip, identities, survey, zeros
from .householder import block_reflector, expand, lapack_signs, panel_width, reflect

# Each column's largest entry is brought to this power of two: as high as lets a float32 sum of squares stay finite.
_WORKING_EXPONENT = 40


def qr(gpu: Context, matrices: Value, mode: Literal["reduced", "complete", "r"]) -> tuple[View | None, View]:
    *batch, rows, columns = matrices.shape
    inner = rows if mode == "complete" else min(rows, columns)
    q_shape, r_shape = (*batch, rows, inner), (*batch, inner, columns)
    if not matrices.size:
        return None if mode == "r" else _identities(gpu, q_shape, matrices), gpu.empty(r_shape, matrices.dtype)
    stack = as_stack(gpu, matrices)
    r, *q = gpu.plan(_routine, stack.dtype, stack.shape, stack.strides, inner, mode != "r").run(stack)
    return q[0].in_shape(q_shape) if q else None, r.in_shape(r_shape)


def _identities(gpu: Context, shape: Shape, like: Value) -> View:
    result = gpu.zeros(shape, like.dtype)
    gpu.fill(result.diagonal(), 1)
    return result


def _routine(gpu: Context, dtype: DType, shape: Shape, strides: Strides, inner: int, wants_q: bool) -> Routine:
    script = Script(gpu)
    return script.returning(*factorise(script, script.operand(shape, dtype, strides), inner, wants_q, as_lapack=True))


def factorise(script: Script, stack: View, inner: int, wants_q: bool, as_lapack: bool = False) -> list[View]:
    """R, of `inner` rows, and then Q if it is wanted. Only `as_lapack` pays for the signs that LAPACK picks."""
    exponents = survey(script, stack, by_column=True)
    work = copy(script, stack, Effect.SCALE_DOWN, exponents, _WORKING_EXPONENT)
    if max(inner, stack.shape[2]) <= script.gpu.plan(panel_width, work.dtype):
        r, *q = _thin(script, work, inner, wants_q, as_lapack)
    else:
        r, *q = _blocked(script, work, inner, wants_q)
    return [assign(script, r, r, Effect.SCALE_UP, exponents, _WORKING_EXPONENT), *q]


def _thin(script: Script, work: View, inner: int, wants_q: bool, as_lapack: bool) -> list[View]:
    count, rows, columns = work.shape
    shape = count, inner, columns
    r = zeros(script, shape, work.dtype) if inner > columns else script.empty(shape, work.dtype)
    levels = reflect(script, work, r)
    if not wants_q:
        return [r]
    q = work if inner == columns else script.empty((count, rows, inner), work.dtype)
    expand(script, levels, q)
    if as_lapack and len(levels) > 1:
        signs = lapack_signs(script, q)
        flip(script, q, signs[:, None, :])
        flip(script, r, signs[:, :, None])
    return [r, q]


def _blocked(script: Script, work: View, inner: int, wants_q: bool) -> list[View]:
    count, rows, columns = work.shape
    width, steps = script.gpu.plan(panel_width, work.dtype), min(rows, columns)
    r = zeros(script, (count, inner, columns), work.dtype)
    reflectors = {}
    for start in range(0, steps, width):
        stop = min(start + width, steps)
        reflectors[start] = block_reflector(script, work[:, start:, start:stop], r[:, start:stop, start:stop])
        if stop < columns:
            reflectors[start].apply(script, work[:, start:, stop:], inverse=True)
            assign(script, r[:, start:stop, stop:], work[:, start:stop, stop:])
    if not wants_q:
        return [r]
    q = identities(script, (count, rows, inner), work.dtype)
    for start, reflector in reversed(reflectors.items()):
        reflector.apply(script, q[:, start:, start:], inverse=False)
    return [r, q]
