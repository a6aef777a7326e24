"""The rows of the main table. Every module here with a list `ROWS`, of what `harness.cases.row` makes, adds to it."""

import pkgutil
import re
from importlib import import_module

from ..harness.cases import Case


def matching(pattern: str) -> list[Case]:
    modules = [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    cases = [case for module in modules for row in getattr(module, "ROWS", ()) for case in row]
    return [case for case in cases if re.search(pattern, case.title)]
