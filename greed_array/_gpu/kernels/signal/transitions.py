"""The matrices that carry a recursive filter's state over many samples without input.

Squaring such a matrix loses as many digits as the filter amplifies errors by, so the work is in long decimals.
"""

import decimal

import numpy as np

from ...._core.values import HostArray

_DECIMALS = decimal.Context(prec=120, Emin=-500, Emax=decimal.MAX_EMAX, traps=[])
_exactly = np.frompyfunc(lambda number: decimal.Decimal(float(number)), 1, 1)


def _transition(cascade: HostArray) -> HostArray:
    """One step. A complex state is a real one of twice the size, and a complex coefficient a matrix of order 2."""
    sections, _, taps = cascade.shape
    parts = 2 if cascade.dtype.kind == "c" else 1
    as_matrices = np.array([[cascade.real, -cascade.imag], [cascade.imag, cascade.real]])[:parts, :parts]
    size = sections * (taps - 1) * parts
    states = _exactly(np.eye(size)).reshape(sections, taps - 1, parts, size)
    x, stepped = 0 * states[0, 0], []
    for (b, a), z in zip(_exactly(np.moveaxis(as_matrices, (0, 1), (-2, -1))), states):
        y = b[0] @ x + z[0]
        stepped.append(b[1:] @ x - a[1:] @ y + np.concatenate([z[1:], 0 * z[:1]]))
        x = y
    return np.reshape(stepped, (size, size))


def carrying_powers(cascade: HostArray, block_length: int, radix: int, rounds: int) -> HostArray:
    """The `powers` of shaders/signal/carry.wgsl, for blocks whose length is a power of two."""
    dtype = cascade.real.dtype
    with decimal.localcontext(_DECIMALS), np.errstate(all="ignore"):
        power = _transition(cascade)
        for _ in range(block_length.bit_length() - 1):
            power = power @ power
        powers = []
        for _ in range(rounds):
            step = power
            for _ in range(radix - 1):
                powers.append(power.T)
                power = power @ step
        high = np.array(powers).astype(float).astype(dtype)
        low = (np.array(powers) - _exactly(high)).astype(float).astype(dtype)
    return np.stack([high, low], axis=-1)
