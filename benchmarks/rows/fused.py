"""Chains of operations, which we and `jax.jit` fuse."""

from functools import partial

from ..harness.cases import EAGER_PEERS, row
from ..harness.inputs import arrays, shaped
from . import programs
from .sizes import LONG, MIDDLING, TALL, M, tables

fused = partial(row, "fused", peers=(*EAGER_PEERS, "JAX"))

OWN_GELU = {
    "PyTorch": lambda xp, x: xp.nn.functional.gelu(x, approximate="tanh"),
    "JAX": lambda xp, x: xp.nn.gelu(x),
}
OWN_SOFTMAX = {
    "CuPy": lambda xp, x: xp.special.softmax(x, axis=1),
    "PyTorch": lambda xp, x: xp.softmax(x, 1),
    "JAX": lambda xp, x: xp.nn.softmax(x, axis=1),
}

# fmt: off
ROWS = [
    fused("haversine", programs.haversine, arrays(4), LONG + MIDDLING),
    # JAX's arrays cannot be assigned to.
    fused("five-point stencil", programs.stencil, arrays(2), ((10000, 10000), (5003, 6007), *tables(1000)),
        instead={"JAX": lambda xp, u, out: programs.smoothed(u)}),
    fused("GELU", programs.gelu, arrays(1), LONG + MIDDLING, own=OWN_GELU),
    fused("Adam step", programs.adam_step, arrays(4), LONG + MIDDLING),
    fused("mean squared error", programs.mean_squared_error, arrays(2), LONG + MIDDLING),
    fused("softmax", programs.softmax, arrays(1), ((100_000, 1024), (M + 3, 37), *tables(250)), own=OWN_SOFTMAX),
    fused("standardise", programs.standardise, arrays(1), TALL + tables(50), wide_reference=True),
    fused("distances to 64 centres", programs.squared_distances, shaped(lambda s: s, lambda s: (64, s[1])),
        ((200_000, 16), (300_007, 3), (10_000, 16))),
]
# fmt: on
