"""Fourier transforms of any length. An inverse is the forward transform between two conjugations."""

from math import prod

from ...._core import dtypes
from ...._core.dtypes import DType
from ...._core.values import Value, View
from ...codegen.fusion import divisor
from ...context import Context
from .passes import MIN_ACROSS, Form, Reading, Writing, run_passes
from .schedule import Machine, machine_for, padded_length, passes_of, prime_factors
from .tables import circle, fft_kernel, table

_THREADS = 256
# Bluestein's padded sequences are worked on in pieces of about this size.
MAX_PIECE_BYTES = 1 << 28


def fft(gpu: Context, value: Value, axis: int, length: int, inverse: bool, scale: float) -> View:
    result, out = _result(gpu, value, axis, length, dtypes.complex_of(value.dtype))
    if out:
        is_real = value.dtype.kind == "f"
        reading = Reading("real" if is_real else "complex", length, inverse)
        writing = Writing(conjugates=inverse, starts_real=is_real)
        _transform(gpu, _sequences(gpu, value, axis, length), reading, out, writing, scale)
    return result


def rfft(gpu: Context, value: Value, axis: int, length: int, scale: float) -> View:
    half = length // 2
    result, out = _result(gpu, value, axis, half + 1, dtypes.complex_of(value.dtype))
    if not out:
        return result
    source = _sequences(gpu, value, axis, length)
    if length % 2:
        _transform(gpu, source, Reading("real", length), out, Writing(starts_real=True), scale)
        return result
    source, form = _paired(source)
    outer, _, inner = out.shape
    if prime_factors(half) is not None and len(passes_of(_machine(gpu, out, half), half, inner >= MIN_ACROSS)) == 1:
        _transform(gpu, source, Reading(form, half), out, Writing("spectrum"), scale / 2)
        return result
    _transform(gpu, source, Reading(form, half), out[:, :half], Writing(), scale / 2)
    pairs = half // 2 + 1
    count = outer * pairs * inner
    fft_kernel(gpu, "untangle", out.dtype).launch(
        -(-count // _THREADS), [out], *circle(length), count, half, *divisor(inner), *divisor(pairs)
    )
    return result


def irfft(gpu: Context, value: Value, axis: int, length: int, scale: float) -> View:
    result, out = _result(gpu, value, axis, length, dtypes.real_of(value.dtype))
    if out:
        source = _sequences(gpu, value, axis, length // 2 + 1)
        if length % 2:
            _transform(gpu, source, Reading("hermitian", length, True), out, Writing("real"), scale)
        else:
            out, form = _paired(out)
            _transform(gpu, source, Reading("spectrum", length // 2, True), out, Writing(form, True), scale)
    return result


def _result(gpu: Context, value: Value, axis: int, count: int, dtype: DType) -> tuple[View, View | None]:
    """The result, and the same as sequences unless it is complete already."""
    before, after = value.shape[:axis], value.shape[axis + 1 :]
    result = gpu.empty((*before, count, *after), dtype)
    if not value.size:
        return gpu.fill(result, 0), None
    shape = (prod(before), count, prod(after))
    return result, result.in_shape(shape)


def _sequences(gpu: Context, value: Value, axis: int, most: int) -> View:
    """At most `most` elements along `axis`, as (outer, position, inner)."""
    view = gpu.resident(value)
    if view.shape[axis] > most:
        view = view.sliced(axis, 0, most)
    shape = (prod(view.shape[:axis]), view.shape[axis], prod(view.shape[axis + 1 :]))
    return view.reshaped(shape) or gpu.copy(view).in_shape(shape)


def _paired(reals: View) -> tuple[View, Form]:
    """Real sequences whose neighbours pair up: as complex numbers if the layout allows, since those move faster."""
    outer, count, inner = reals.shape
    if inner > 1 or reals.strides[1] != 1 or (count | reals.offset | reals.strides[0] * (outer > 1)) % 2:
        return reals, "pairs"
    dtype, strides = dtypes.complex_of(reals.dtype), (reals.strides[0] // 2, 1, 1)
    return View(reals.device, reals.storage, dtype, (outer, count // 2, 1), strides, reals.offset // 2), "complex"


def _machine(gpu: Context, out: View, length: int) -> Machine:
    return machine_for(gpu.traits, dtypes.complex_of(out.dtype), out.shape[0] * length * out.shape[2])


def _transform(gpu: Context, source: View, reading: Reading, out: View, writing: Writing, scale: float) -> None:
    length = reading.extent
    machine = _machine(gpu, out, length)
    if prime_factors(length) is not None:
        run_passes(gpu, machine, length, source, reading, out, writing, scale)
        return

    # Bluestein: the transform is a convolution with a chirp, between two multiplications by it.
    outer, _, inner = out.shape
    dtype = dtypes.complex_of(out.dtype)
    padded = padded_length(machine, length, inner >= MIN_ACROSS)
    weights = table(gpu, _chirp_weights, dtype, length, padded)
    first = reading._replace(first_weight=0)
    second = Reading("complex", padded, conjugates=True, first_weight=length)
    last = writing._replace(conjugates=not writing.conjugates, weighs=True)
    at_once = max(min(MAX_PIECE_BYTES, gpu.runtime.pool.max_bytes) // (padded * dtype.itemsize), 1)
    pieces = [(source, out)]
    if outer * inner > at_once:
        down, across = max(at_once // inner, 1), min(at_once, inner)
        keys = [
            (slice(row, row + down), slice(None), slice(column, column + across))
            for row in range(0, outer, down)
            for column in range(0, inner, across)
        ]
        pieces = [(source[key], out[key]) for key in keys]
    for piece, target in pieces:
        spectrum = gpu.empty((piece.shape[0], padded, piece.shape[2]), dtype)
        run_passes(gpu, machine, padded, piece, first, spectrum, Writing(), 1, weights)
        run_passes(gpu, machine, padded, spectrum, second, target, last, scale, weights)


def _chirp_weights(gpu: Context, dtype: DType, length: int, padded: int) -> View:
    """The chirp's `length` values, and then its transform over `padded` points, normalised."""
    weights = gpu.empty((1, length + padded, 1), dtype)
    chirp = gpu.empty((1, padded, 1), dtype)
    fft_kernel(gpu, "chirp", dtype).launch(-(-padded // _THREADS), [chirp], *circle(2 * length), length, padded)
    gpu.assign(weights[:, :length], chirp[:, :length])
    _transform(gpu, chirp, Reading("complex", padded), weights[:, length:], Writing(), 1 / padded)
    return weights
