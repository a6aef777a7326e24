"""What is timed: a program, its inputs, and how its answer is judged."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

OURS = "greed_array"
EAGER_PEERS = ("CuPy", "PyTorch")

Program = Callable[..., Any]


def first_result(result: Any) -> Any:
    return result[0] if isinstance(result, tuple) else result


@dataclass(frozen=True)
class Case:
    group: str
    name: str
    # Takes a namespace and the inputs.
    program: Program
    # Returns NumPy arrays or `Noise`.
    inputs: Callable[[], Sequence[Any]]
    # The largest error allowed, relative to the reference in this norm.
    tolerance: float = 1e-4
    norm: float = np.inf
    size: str = ""
    # The libraries that run it beside ours. JAX runs it under `jax.jit`.
    peers: tuple[str, ...] = EAGER_PEERS
    # A peer's own function for the job. The faster of that and `program` counts for the peer.
    own: Mapping[str, Program] = field(default_factory=dict)
    # What a library runs in place of a `program` that it cannot.
    instead: Mapping[str, Program] = field(default_factory=dict)
    # Picks the array or arrays to compare out of a result, for results that are unique only up to signs.
    essence: Callable[[Any], Any] = first_result
    # NumPy adds float32 columns one row at a time, so those are checked against float64.
    wide_reference: bool = False
    # The program takes the library, and not a namespace. An upload also takes host data.
    transfer: str = ""
    # The program overwrites its inputs, so each call gets new copies and calls cannot be queued.
    consumes_inputs: bool = False
    # The program repeats one operation this often, and the figures are for one.
    operations: int = 1
    # Whether it enters the means.
    counted: bool = True
    # greed_array's settings while it runs.
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def title(self) -> str:
        """The name under which its results are saved, and which `-k` searches."""
        return f"{self.group}: {self.name}, {self.size}"


def size_label(size: int | Sequence[int]) -> str:
    return " x ".join(f"{extent:,}" for extent in np.atleast_1d(size))


def row(
    group: str, name: str, program: Program, inputs: Callable[[Any], Sequence[Any]], sizes: Sequence[Any], **rest: Any
) -> list[Case]:
    """A case for each size. `inputs` takes the size, and `rest` holds other fields of `Case`."""
    return [Case(group, name, program, partial(inputs, size), size=size_label(size), **rest) for size in sizes]
