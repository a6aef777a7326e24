"""A Python Array API namespace whose arrays live on any vendor's GPU. Importing it opens no device."""

# `name as name` tells type checkers that a name is exported. A star exports a module's `__all__`.
# ruff: noqa: F403
import math as _math

from . import fft as fft
from . import linalg as linalg
from . import nn as nn
from . import random as random
from . import special as special
from ._api import array as _array
from ._api.array import Array as Array
from ._api.control import *
from ._api.creation import *
from ._api.cumulative import *
from ._api.custom_kernel import *
from ._api.data_types import *
from ._api.elementwise import *
from ._api.extras import *
from ._api.indexing import *
from ._api.inspection import *
from ._api.linear_algebra import *
from ._api.manipulation import *
from ._api.searching import *
from ._api.selection import *
from ._api.sets import *
from ._api.sorting import *
from ._api.statistical import *
from ._api.utility import *
from ._core import dtypes as _dtypes
from ._core.device import Device as Device
from ._core.errors import DeviceLostError as DeviceLostError
from ._core.errors import KernelCompileError as KernelCompileError
from ._interop.dask_hooks import register_chunk_type as _register_chunk_type
from ._interop.dlpack import *

__version__ = "0.1.0"
__array_api_version__ = _array.API_VERSION

e, inf, nan, pi = _math.e, _math.inf, _math.nan, _math.pi
newaxis = None

bool = _dtypes.bool_
int8, int16, int32, int64 = _dtypes.int8, _dtypes.int16, _dtypes.int32, _dtypes.int64
uint8, uint16, uint32, uint64 = _dtypes.uint8, _dtypes.uint16, _dtypes.uint32, _dtypes.uint64
float32, float64 = _dtypes.float32, _dtypes.float64
complex64, complex128 = _dtypes.complex64, _dtypes.complex128

_register_chunk_type(Array)
