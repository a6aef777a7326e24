"""Reads `einsum`'s notation into labels: positions in the alphabet, and negative numbers for an ellipsis's axes."""

import operator
import re
from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import Any, TypeAlias

from .._core.layout import Shape

Labels: TypeAlias = tuple[int, ...]

_ALPHABET = ascii_uppercase + ascii_lowercase
_TERM = re.compile(r"([A-Za-z]*)(\.\.\.)?([A-Za-z]*)")


def split_arguments(arguments: Sequence[Any]) -> tuple[str, Sequence[Any]]:
    """The subscripts and the operands, from either a leading string or a list of numbers after each operand."""
    if len(arguments) < 2:
        raise ValueError("einsum needs subscripts and at least one operand")
    if isinstance(arguments[0], str):
        return arguments[0], arguments[1:]
    subscripts = ",".join(map(_spelled, arguments[1::2]))
    if len(arguments) % 2:
        subscripts += "->" + _spelled(arguments[-1])
    return subscripts, arguments[:-1:2]


def _spelled(numbers: Sequence[Any]) -> str:
    if not all(each is Ellipsis or 0 <= operator.index(each) < len(_ALPHABET) for each in numbers):
        raise ValueError(f"einsum subscripts must be in the range [0, {len(_ALPHABET)}), but got {numbers}")
    return "".join("..." if each is Ellipsis else _ALPHABET[each] for each in numbers)


def _labels(term: str, spare: int) -> Labels:
    """`term`'s labels, if an ellipsis in it stands for `spare` axes."""
    found = _TERM.fullmatch(term)
    if found is None:
        raise ValueError(f"einsum subscripts are letters and at most one '...', not {term!r}")
    before, ellipsis, after = found.groups()
    return (*map(_ALPHABET.index, before), *range(-spare if ellipsis else 0, 0), *map(_ALPHABET.index, after))


def parse(subscripts: str, shapes: Sequence[Shape]) -> tuple[list[Labels], Labels, dict[int, int]]:
    """The labels of each operand and of the result, and each label's extent."""
    context = f"einsum {subscripts!r} with shapes {', '.join(map(str, shapes))}"
    given, arrow, wanted = subscripts.replace(" ", "").partition("->")
    terms = given.split(",")
    if len(terms) != len(shapes):
        raise ValueError(f"{context}: there are subscripts for {len(terms)} operands")

    inputs, extents = [], dict[int, int]()
    for term, shape in zip(terms, shapes):
        labels = _labels(term, len(shape) - len(term.replace("...", "")))
        if len(labels) != len(shape):
            raise ValueError(f"{context}: {term!r} does not fit shape {shape}")
        if len(set(zip(labels, shape))) > len(set(labels)):
            raise ValueError(f"{context}: the axes that {term!r} repeats differ in length")
        for label, extent in zip(labels, shape):
            if extents.setdefault(label, 1) == 1:
                extents[label] = extent
            elif extent not in (1, extents[label]):
                raise ValueError(f"{context}: the operands could not be broadcast together")
        inputs.append(labels)

    uses = Counter(label for labels in inputs for label in labels)
    if not arrow:
        return inputs, tuple(sorted(label for label in uses if label < 0 or uses[label] == 1)), extents
    spare = sum(label < 0 for label in uses)
    output = _labels(wanted, spare)
    if spare and "..." not in wanted:
        raise ValueError(f"{context}: the output needs a '...' for the axes that have no subscript")
    if len(set(output)) < len(output) or not set(output) <= set(uses):
        raise ValueError(f"{context}: each output subscript must occur once there, and also in an operand")
    return inputs, output, extents
