"""A Python Array API namespace whose arrays live on any vendor's GPU. Importing it opens no device."""

# `name as name` tells type checkers that a name is exported. A star exports a module's `__all__`.
# ruff: noqa: F403
import importlib as _importlib
import math as _math
from types import ModuleType as _ModuleType

from . import fft as fft
from . import lib as lib
from . import linalg as linalg
from . import nn as nn
from . import random as random
from . import special as special
from ._array import protocols as _protocols
from ._array.array import Array as Array
from ._core import dtypes as _dtypes
from ._core.device import Device as Device
from ._core.errors import DeviceLostError as DeviceLostError
from ._core.errors import KernelCompileError as KernelCompileError
from ._core.errors import UnsupportedError as UnsupportedError
from ._core.publishing import publish as _publish
from ._extensions.control.profiling import Profile as Profile
from ._extensions.control.profiling import ProfileRow as ProfileRow
from ._extensions.control.steering import *
from ._extensions.control.steering import Counters as Counters
from ._extensions.custom_kernel import *
from ._extensions.polynomials import *
from ._interop.dlpack import *
from ._numpy import *
from ._numpy.array_conversion import *
from ._numpy.method_forms import *
from ._numpy.type_objects import *
from ._numpy.ufuncs import *
from ._standard.creation import *
from ._standard.data_types import *
from ._standard.elementwise import *
from ._standard.indexing import *
from ._standard.inspection import *
from ._standard.linear_algebra import *
from ._standard.manipulation import *
from ._standard.searching import *
from ._standard.sets import *
from ._standard.sorting import *
from ._standard.statistical import *
from ._standard.utility import *

__version__ = "0.1.0"
__array_api_version__ = _protocols.API_VERSION

e, inf, nan, pi = _math.e, _math.inf, _math.nan, _math.pi
newaxis = None

bool = _dtypes.bool_
int8, int16, int32, int64 = _dtypes.int8, _dtypes.int16, _dtypes.int32, _dtypes.int64
uint8, uint16, uint32, uint64 = _dtypes.uint8, _dtypes.uint16, _dtypes.uint32, _dtypes.uint64
float32, float64 = _dtypes.float32, _dtypes.float64
complex64, complex128 = _dtypes.complex64, _dtypes.complex128

ndarray = Array

for _namespace in (globals(), *map(vars, (fft, linalg, nn, random, special))):
    _publish(_namespace)


def __getattr__(name: str) -> _ModuleType:
    """The modules after SciPy's load at first use, which keeps the import quick."""
    if name in ("distance", "ndimage", "signal", "sparse"):
        return _importlib.import_module(f".{name}", __name__)
    raise AttributeError(f"module 'greed_array' has no attribute {name!r}")
