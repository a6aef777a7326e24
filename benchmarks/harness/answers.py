"""Condenses answers, so that those of different processes can be saved and compared."""

import base64
import io
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from .libraries import Library

# This many evenly spaced elements are read. Some are kept as they are, and all enter the mean of a block.
_READ, _KEPT, _BLOCKS = 100_000, 500, 100


def _condensed(library: Library, x: Any) -> np.ndarray:
    if getattr(x, "shape", ()):
        flat = x.reshape((-1,))
        x = flat[:: (flat.shape[0] // _READ) | 1]
    values = np.atleast_1d(library.to_numpy(x))
    values = values.astype(complex if values.dtype.kind == "c" else float)
    if len(values) <= _KEPT:
        return values
    means = [block.mean() for block in np.array_split(values, _BLOCKS)]
    return np.concatenate([values[:: (len(values) // _KEPT) | 1], means])


def digest(library: Library, answer: Any) -> str:
    """An array, a number or a sequence of them, as short text."""
    file = io.BytesIO()
    np.savez(file, *(_condensed(library, x) for x in (answer if isinstance(answer, tuple | list) else [answer])))
    return base64.b64encode(zlib.compress(file.getvalue())).decode()


def _parts(text: str) -> Iterator[np.ndarray]:
    return iter(np.load(io.BytesIO(zlib.decompress(base64.b64decode(text)))).values())


def _difference(ours: np.ndarray, theirs: np.ndarray, norm: float) -> float:
    finite = np.isfinite(theirs)
    if ours.shape != theirs.shape or not np.array_equal(np.isfinite(ours), finite):
        return np.inf
    if not finite.any():
        return 0.0
    return float(np.linalg.norm(ours[finite] - theirs[finite], norm) / (np.linalg.norm(theirs[finite], norm) or 1))


def error(answer: str, reference: str, norm: float) -> float:
    """The largest relative difference between the arrays of two digests."""
    ours, theirs = list(_parts(answer)), list(_parts(reference))
    if len(ours) != len(theirs):
        return np.inf
    return max((_difference(*pair, norm) for pair in zip(ours, theirs)), default=0.0)
