"""The modules that pickles of release 0.1.0 name. Only unpickling imports this.

That release kept its code in the package `_api`. Each of its modules is stood in for by one that looks a name up
where it is today.
"""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

# For each module that holds names today, the old modules whose names it took over.
_MOVES = {
    "": (
        "array control creation cumulative custom_kernel data_types elementwise extras extras.closeness "
        "extras.contraction extras.convolution extras.counting extras.diagonals extras.missing extras.padding "
        "extras.quantiles extras.spacing extras.views indexing inspection linear_algebra manipulation searching "
        "selection sets sorting statistical utility"
    ),
    ".fft": "fourier",
    ".linalg": "linalg linalg.entries linalg.factorisations linalg.norms linalg.spectra",
    ".random": "random random.generator",
    ".special": "special special.functions special.normalising",
    "._extensions.control.profiling": "profiling",
    "._extensions.random.stream": "random.stream",
}


def _look_up(home: str, name: str) -> Any:
    if name.startswith("__") and name != "__array_namespace_info__":
        raise AttributeError(name)
    return getattr(import_module(f"{__package__}{home}"), name)


for _home, _old_names in _MOVES.items():
    for _old in _old_names.split():
        _module = sys.modules[f"{__name__}.{_old}"] = ModuleType(f"{__name__}.{_old}")
        vars(_module)["__getattr__"] = partial(_look_up, _home)
