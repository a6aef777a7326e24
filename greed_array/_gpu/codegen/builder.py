"""Turns a kernel template into a complete shader.

A kernel declares `const WORKGROUP_SIZE`, `fn run(group: u32, thread: u32)`, a `struct Params`, and its buffers as
`var<storage, read> name: Type;`, which are numbered in order. docs/architecture.md describes the dialect.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from struct import Struct
from typing import Any

from ..._core.dtypes import DType
from ..runtime.kernel import Shader
from .library import Library
from .templates import DTYPES, environment, specialise, with_related_types
from .traits import Traits

_PARAMS = re.compile(r"struct Params \{(.*?)\}", re.DOTALL)
_BUFFER = re.compile(r"^\s*var<storage, (read|read_write)> (\w+): ([^;]+);", re.MULTILINE)
_TYPED_BUFFER = re.compile(r"(?:Elements|Vectors)<(\w+)(?:, (\d+))?>")
_ALIAS = re.compile(r"\balias (\w+) = ([^;]+);")
_TYPE_NAME = re.compile(r"(?<!alias )(?<![\w.])\w+")
_FIELD_TYPES = DTYPES | {"u32": DTYPES["uint32"], "i32": DTYPES["int32"], "f32": DTYPES["float32"]}
# `struct` codes by dtype kind, for fields of one word and of two.
_FORMATS = {"b": "I", "i": "iq", "u": "IQ", "f": "fd"}


@dataclass(frozen=True)
class _Field:
    name: str
    dtype: DType

    @property
    def format(self) -> str:
        return _FORMATS[self.dtype.kind][self.dtype.itemsize == 8]

    @property
    def members(self) -> list[str]:
        """Every member is one word, so the struct has no padding in either address space."""
        if self.dtype.itemsize == 8:
            return [f"{self.name}_low: u32", f"{self.name}_high: u32"]
        return [f"{self.name}: { {'i': 'i32', 'f': 'f32'}.get(self.dtype.kind, 'u32') }"]

    @property
    def value(self) -> str:
        if self.dtype.itemsize == 8:
            return f"{self.dtype.name}_from_words(vec2(params.{self.name}_low, params.{self.name}_high))"
        return f"(params.{self.name} != 0u)" if self.dtype.kind == "b" else f"params.{self.name}"


def _without_aliases(*sources: str) -> list[str]:
    """Spells out each use of an alias. naga writes an HLSL constructor once for each name of a type, and they clash."""
    meanings = dict(_ALIAS.findall("".join(sources)))

    def spelled_out(text: str) -> str:
        return _TYPE_NAME.sub(lambda name: spelled_out(meanings[name[0]]) if name[0] in meanings else name[0], text)

    return [spelled_out(source) for source in sources]


class Builder:
    """Builds shaders for one device."""

    def __init__(self, device: Traits) -> None:
        self._device = device
        self._library = Library(device)
        self._accessors = cache(self._render_accessors)

    def build(self, template: str, options: Mapping[str, Any], label: str, definitions: str = "") -> Shader:
        """`definitions` is a user's WGSL. It is added as written, and keeps the bounds checks on."""
        options = with_related_types(options)
        body = self._render(f"{template}.wgsl", options)

        listed = re.findall(r"(\w+): (\w+)", "".join(_PARAMS.findall(body)))
        fields = {name: _Field(name, _FIELD_TYPES[kind]) for name, kind in listed}
        packer = Struct("<II" + "".join(field.format for field in fields.values()))
        uses_immediates = packer.size <= self._device.immediate_bytes
        body = _PARAMS.sub("", body)
        body = re.sub(r"\bparams\.(\w+)", lambda use: fields[use[1]].value if use[1] in fields else use[0], body)

        buffers = []
        declared = _BUFFER.findall(body)
        body = _BUFFER.sub("", body)
        for access, name, kind in declared:
            if typed := _TYPED_BUFFER.fullmatch(kind):
                kind, accessors = self._accessors(name, DTYPES[typed[1]], int(typed[2] or 0), access == "read_write")
                body += accessors
            buffers.append((name, kind))

        members = [member for field in fields.values() for member in field.members]
        linked = self._library.link(body + definitions)
        if self._device.through_hlsl:
            body, linked = _without_aliases(body, linked)
        body += f"\n{definitions}\n{linked}"

        def source(writable: tuple[bool, ...]) -> str:
            entry = {"buffers": zip(buffers, writable), "members": members, "uses_immediates": uses_immediates}
            return self._render("frame/entry.wgsl", entry) + body

        writable = tuple(access == "read_write" for access, _, _ in declared)
        return Shader(label, source, writable, packer, uses_immediates, checked=bool(definitions))

    def _render(self, template: str, options: Mapping[str, Any]) -> str:
        text = environment().get_template(template).render(options, device=self._device)
        return specialise(text, options, self._device)

    def _render_accessors(self, name: str, dtype: DType, width: int, writes: bool) -> tuple[str, str]:
        """The WGSL type of an `Elements` or `Vectors` buffer, and its load and store functions."""
        template = "frame/vectors.wgsl" if width else "frame/elements.wgsl"
        return f"{name}_Words", "\n" + self._render(
            template, {"name": name, "T": dtype, "width": width, "writes": writes}
        )
