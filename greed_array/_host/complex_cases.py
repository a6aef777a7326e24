"""Complex functions for which NumPy's own differs from the standard, or loses accuracy that the GPU keeps."""

from collections.abc import Callable
from typing import Any

REPLACEMENTS: dict[str, Callable[..., Any]] = {}
