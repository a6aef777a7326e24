"""A reference page for each public module, from its signatures and docstrings.

It looks at live objects, because tools that read the source see neither ufuncs nor `random`'s bound methods.
"""

import inspect
import re

import numpy as np

from .public import description, is_ours, members

_WIDTH = 100


class _Shown(str):
    """A default value that prints as it is written in code."""

    __repr__ = str.__str__


def _shown(default):
    if isinstance(default, np.dtype):
        return _Shown(f"xp.{default.name}")
    if isinstance(default, type):
        return _Shown(default.__name__)
    return _Shown("...") if repr(default).startswith("<") else default


def signature(name, member):
    """The call form. Annotations are left to editors: spelled out, their unions would hide the names."""
    parameters = [
        each.replace(
            annotation=each.empty, default=each.default if each.default is each.empty else _shown(each.default)
        )
        for each in inspect.signature(member).parameters.values()
        if each.name != "self"
    ]
    line = f"{name}{inspect.Signature(parameters)}"
    return re.sub(rf"(.{{1,{_WIDTH}}},) (?=.)", r"\1\n    ", line) if len(line) > _WIDTH else line


def _entry(path, name, member, level):
    is_plain_class = isinstance(member, type) and issubclass(member, BaseException)
    call = f"```py\n{signature(f'{path}.{name}', member)}\n```\n\n" if callable(member) and not is_plain_class else ""
    return f"{'#' * level} `{name}`\n\n{call}{description(member)}\n"


def _class_entries(path, kind):
    """The methods and properties that the class has from our own code."""
    for name, member in members(kind).items():
        if isinstance(member, property) or (callable(member) and is_ours(member)):
            yield _entry(path, name, member, level=3)


def page(path, module):
    public = members(module)
    parts = [f"# `{path}`\n\n{description(module)}\n"]
    if passed_on := [name for name, member in public.items() if not is_ours(member)]:
        parts.append(f"Constants, dtypes and NumPy's own objects: {', '.join(f'`{name}`' for name in passed_on)}.\n")
    for name, member in public.items():
        own_name = getattr(member, "__name__", name)
        if own_name != name and public.get(own_name) is member and is_ours(member):
            parts.append(f"## `{name}`\n\nAnother name for `{own_name}`.\n")
        elif is_ours(member):
            parts.append(_entry(path, name, member, level=2))
            parts += _class_entries(name, member) if isinstance(member, type) else []
    return "\n".join(parts)
