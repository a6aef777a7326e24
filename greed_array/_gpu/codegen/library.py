"""Links the declarations of shaders/lib that a shader uses, and no others.

A file's `//! types:` line lists the dtypes that T stands for in it, and its `//! when:` line the device flags that it
needs (`not` negates one). A name resolves to the declaration spelled exactly so, or else to the generic one from the
file with the fewest types. In a name with two dtypes, such as `T_from_S`, S is the second.
"""

import re
from dataclasses import dataclass
from functools import cache

import jinja2

from .templates import COMMENT, DTYPES, SHADERS, environment, specialise, with_related_types
from .traits import Traits

DECLARATION = re.compile(r"^(?:fn|struct|alias|const|var(?:<[^>]*>)?)\s+(\w+)", re.MULTILINE)
_IDENTIFIER = re.compile(r"(?<![\w.])[A-Za-z]\w+")
_DTYPE_WORD = re.compile(rf"(?<![A-Za-z0-9])(?:{'|'.join(DTYPES)})(?![A-Za-z0-9])")
_KIND_NAMES = {"all": "biufc", "signed": "i", "unsigned": "u", "float": "f", "complex": "c"}


@dataclass(frozen=True)
class _Declaration:
    text: str
    types: frozenset[str]
    conditions: tuple[tuple[str, str], ...]

    def applies_to(self, device: Traits) -> bool:
        return all(bool(getattr(device, flag)) != bool(negated) for negated, flag in self.conditions)


def _header(text: str, key: str) -> str:
    found = re.search(rf"^//! {key}:(.*)", text, re.MULTILINE)
    return found[1] if found else ""


@cache
def _declarations() -> dict[str, list[_Declaration]]:
    """Every declaration by its name as written, the most specific first."""
    index: dict[str, list[_Declaration]] = {}
    for path in sorted((SHADERS / "lib").rglob("*.wgsl")):
        text = path.read_text(encoding="utf-8")
        listed = _header(text, "types").split()
        kinds = "".join(_KIND_NAMES.get(word, "") for word in listed)
        types = frozenset(name for name, dtype in DTYPES.items() if name in listed or dtype.kind in kinds)
        conditions = tuple(re.findall(r"(not )?(\w+)", _header(text, "when")))
        text = COMMENT.sub("", text)
        starts = list(DECLARATION.finditer(text))
        for start, end in zip(starts, [each.start() for each in starts[1:]] + [len(text)]):
            index.setdefault(start[1], []).append(_Declaration(text[start.start() : end].rstrip(), types, conditions))
    for candidates in index.values():
        candidates.sort(key=lambda each: (len(each.types), -len(each.conditions)))
    return index


@cache
def _template(text: str) -> jinja2.Template:
    return environment().from_string(text)


class Library:
    """The library as one device sees it."""

    def __init__(self, device: Traits) -> None:
        self._device = device
        self._resolve = cache(self._instantiate)

    def link(self, source: str) -> str:
        """The declarations that `source` needs, directly or not."""
        seen = set(DECLARATION.findall(source))
        wanted = sorted(set(_IDENTIFIER.findall(source)))
        linked = []
        for name in wanted:
            if name not in seen:
                seen.add(name)
                if found := self._resolve(name):
                    linked.append(found[0])
                    wanted += found[1]
        return "\n".join(linked)

    def _instantiate(self, name: str) -> tuple[str, list[str]] | None:
        """A declaration's text, and the identifiers in it."""
        mentioned = _DTYPE_WORD.findall(name)
        letters = iter("TS")
        spellings = [name, _DTYPE_WORD.sub("T", name, 1), _DTYPE_WORD.sub(lambda _: next(letters), name, 2)]
        for spelling in spellings:
            for declaration in _declarations().get(spelling, ()):
                if declaration.applies_to(self._device) and (spelling == name or mentioned[0] in declaration.types):
                    options = with_related_types({key: DTYPES[word] for key, word in zip("TS", mentioned)})
                    text = declaration.text
                    if "#" in text or "{{" in text:
                        text = _template(text).render(options, device=self._device)
                    text = specialise(text, options, self._device)
                    return text, sorted(set(_IDENTIFIER.findall(text)))
        return None
