"""Renders the files under shaders/ and fills in their type placeholders."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from ..._core import dtypes
from ..._core.dtypes import DType
from .traits import Traits

_PACKAGE = Path(__file__).parents[2]
# A wheel carries the shaders inside the package; a checkout has them beside it.
SHADERS = _PACKAGE / "_shaders" if (_PACKAGE / "_shaders").is_dir() else _PACKAGE.parent / "shaders"
DTYPES = {dtype.name: dtype for dtype in dtypes.ALL}

COMMENT = re.compile(r"//.*")
_PLACEHOLDER = re.compile(r"(?<![A-Za-z0-9])[A-Z](?![A-Za-z0-9])")
_LITERAL = re.compile(rf"\b({'|'.join(DTYPES)})\((-?(?:0x[0-9a-fA-F]+|\d+\.?\d*(?:[eE][-+]?\d+)?|inf|nan))\)")
_HORNER_STEPS = re.compile(r"(?:\s*sum = float64_fma\(sum, x, float64_from_words\(vec2\([\w, ]+\)\)\);){3,}")


def words_type(nbytes: int) -> str:
    """The WGSL type that holds this many bytes as raw words."""
    return "u32" if nbytes <= 4 else f"vec{nbytes // 4}<u32>"


@cache
def environment() -> jinja2.Environment:
    result = jinja2.Environment(
        loader=jinja2.FileSystemLoader(SHADERS),
        line_statement_prefix="#",
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        keep_trailing_newline=True,
    )
    result.globals.update(DTYPES, words_type=words_type, iinfo=np.iinfo, finfo=np.finfo)
    return result


def with_related_types(options: Mapping[str, Any]) -> dict[str, Any]:
    """Adds R, the dtype of T's real part, and U, the unsigned dtype that holds R's bits."""
    if "T" not in options:
        return dict(options)
    real = dtypes.real_of(options["T"])
    return {"R": real, "U": dtypes.uint64 if real.itemsize == 8 else dtypes.uint32, **options}


def substituted(source: str, options: Mapping[str, Any]) -> str:
    """Puts dtype names for one-letter placeholders, so `T_add` becomes `float32_add`."""
    names = {key: value.name for key, value in options.items() if len(key) == 1 and isinstance(value, np.dtype)}
    return _PLACEHOLDER.sub(lambda found: names.get(found[0], found[0]), COMMENT.sub("", source))


def specialise(source: str, options: Mapping[str, Any], device: Traits) -> str:
    """Fills in the placeholders, and spells out literals such as `T(1.5)`."""
    text = _LITERAL.sub(lambda found: _literal(DTYPES[found[1]], found[2], device), substituted(source, options))
    # Software adapters end a thread's loops after 65,535 iterations in all.
    return _HORNER_STEPS.sub(_as_a_loop, text) if device.is_hardware and not device.native_float64 else text


def _as_a_loop(steps: re.Match[str]) -> str:
    """The steps of a polynomial in emulated float64. Drivers inline every call, so a loop compiles far sooner."""
    coefficients = re.findall(r"vec2\([\w, ]+\)", steps[0])
    return COMMENT.sub("", environment().get_template("frame/horner.wgsl").render(coefficients=coefficients))


def _literal(dtype: DType, text: str, device: Traits) -> str:
    if dtype.kind == "c":
        part = dtypes.real_of(dtype)
        return f"{dtype.name}({_literal(part, text, device)}, {_literal(part, '0', device)})"
    if dtype.kind == "b":
        return "true" if float(text) else "false"
    number = np.array(float(text) if dtype.kind == "f" else int(text, 0), dtype)
    if dtype.itemsize < 8 and dtype.kind != "f":
        return f"{number}u" if dtype.kind == "u" else f"i32({number})"
    words = ", ".join(f"{word:#x}u" for word in number.reshape(1).view(np.uint32))
    if dtype.kind == "f":
        # A compiler that sees infinity, NaN or -0 as a constant may fold it away.
        if not np.isfinite(number) or (number == 0 and np.signbit(number)):
            raw = words_type(dtype.itemsize)
            return f"{dtype.name}_from_words({raw}({words}) | {raw}(params.zero))"
        if dtype.itemsize == 4:
            return f"({float(number)!r}f)"
        if device.native_float64:
            return f"({float(number)!r}lf)"
    return f"{dtype.name}_from_words(vec2({words}))"
