"""Everything public, found by looking at the package as a user would."""

import inspect
import pkgutil
from importlib import import_module
from types import ModuleType

import greed_array as xp


def modules(package=xp):
    """The package and its public modules, by their names after `import greed_array as xp`."""
    found = {package.__name__.replace("greed_array", "xp"): package}
    for each in pkgutil.iter_modules(getattr(package, "__path__", [])):
        if not each.name.startswith("_"):
            found |= modules(import_module(f"{package.__name__}.{each.name}"))
    return found


def members(owner):
    """The public members of a module or a class, in alphabetical order."""
    names = getattr(owner, "__all__", None) or [name for name in dir(owner) if not name.startswith("_")]
    found = {name: getattr(owner, name) for name in sorted(names, key=lambda name: (name.lower(), name))}
    return {name: member for name, member in found.items() if not isinstance(member, ModuleType)}


def is_ours(member):
    """False for a constant, and for an object of NumPy's that we only pass on."""
    return (getattr(member, "__module__", None) or "").startswith("greed_array")


def description(member):
    return inspect.getdoc(member) or ""
