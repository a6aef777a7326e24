"""The process-wide settings, read from `GREED_<NAME>` at import and changed by `config`."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

OPTIONAL_FEATURES = frozenset({"shader-f64", "shader-int64", "subgroup", "immediates"})
# Four elements of the widest dtype.
_SMALLEST_PIECE = 64


def _word(value: object) -> str:
    return str(value).strip().lower()


def _one_of(*choices: str) -> Callable[[object], str]:
    def parse(value: object) -> str:
        if _word(value) not in choices:
            raise ValueError(f"expected one of {', '.join(choices)}")
        return _word(value)

    return parse


def _switch(value: object) -> bool:
    if _word(value) in ("on", "true", "1"):
        return True
    if _word(value) in ("off", "false", "0"):
        return False
    raise ValueError("expected on or off")


def parse_device_name(value: object) -> str | None:
    """A device name in its plain form; None stands for the automatic choice."""
    name = _word(value)
    if name in ("none", "auto"):
        return None
    if not re.fullmatch(r"cpu|webgpu(:\d+)?", name):
        raise ValueError("expected cpu, webgpu or webgpu:N")
    return name


def _float_dtype(value: Any) -> np.dtype[Any]:
    name = np.dtype(value).name if isinstance(value, type) else value
    return np.dtype(_one_of("float32", "float64")(name))


def _byte_count(value: object) -> int | None:
    if _word(value) == "none":
        return None
    try:
        count = float(_word(value))
    except ValueError:
        count = 0
    if not 1 <= count < float("inf"):
        raise ValueError("expected none or a positive number of bytes")
    return int(count)


def _piece_size(value: object) -> int | None:
    count = _byte_count(value)
    if count is not None and count < _SMALLEST_PIECE:
        raise ValueError(f"expected none or at least {_SMALLEST_PIECE} bytes")
    return count


def _features(value: object) -> frozenset[str]:
    listed = value if isinstance(value, Iterable) and not isinstance(value, str) else str(value).split(",")
    names = frozenset(_word(name).replace("_", "-") for name in listed) - {"", "none"}
    if not names <= OPTIONAL_FEATURES:
        raise ValueError(f"expected none, or some of {','.join(sorted(OPTIONAL_FEATURES))}")
    return names


_PARSERS: dict[str, Callable[[object], object]] = {
    "device": parse_device_name,
    "placement": _one_of("auto", "gpu"),
    "default_float": _float_dtype,
    "float64": _switch,
    "fusion": _switch,
    "implicit_transfers": _one_of("allow", "warn", "error"),
    "memory_limit": _byte_count,
    "largest_piece": _piece_size,
    "disable_features": _features,
    "limits": _one_of("adapter", "webgpu"),
    "hold_clock": _switch,
}


class Settings:
    """Current values. Plain attributes, because every operation reads some."""

    def __init__(self) -> None:
        self.device: str | None = None
        self.placement = "auto"
        self.default_float: np.dtype[Any] = np.dtype("float32")
        self.float64 = True
        self.fusion = True
        self.implicit_transfers = "allow"
        self.memory_limit: int | None = None
        self.largest_piece: int | None = None
        self.disable_features: frozenset[str] = frozenset()
        self.limits = "adapter"
        self.hold_clock = True

    def __str__(self) -> str:
        """In the words that `config` and the environment take."""

        def spelled(value: object) -> str:
            if isinstance(value, frozenset):
                return ",".join(sorted(value)) or "none"
            return ("on" if value else "off") if isinstance(value, bool) else _word(value)

        return " ".join(f"{name}={spelled(getattr(self, name))}" for name in _PARSERS)

    def update(self, changes: Mapping[str, object]) -> dict[str, object]:
        """Applies all of `changes` or none of them, and returns the values that they replace."""
        parsed = {}
        for name, value in changes.items():
            if name not in _PARSERS:
                raise TypeError(f"unknown setting {name!r}; the settings are {', '.join(_PARSERS)}")
            try:
                parsed[name] = _PARSERS[name](value)
            except ValueError as error:
                raise ValueError(f"invalid {name} (GREED_{name.upper()}) {value!r}: {error}") from None
        after: dict[str, Any] = {name: getattr(self, name) for name in _PARSERS} | parsed
        if after["default_float"] == np.float64 and not after["float64"]:
            raise ValueError("default_float='float64' contradicts float64='off'")
        previous = {name: getattr(self, name) for name in parsed}
        for name, value in parsed.items():
            setattr(self, name, value)
        return previous


settings = Settings()
settings.update({name: text for name in _PARSERS if (text := os.environ.get(f"GREED_{name.upper()}", "").strip())})
