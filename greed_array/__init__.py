"""A Python Array API namespace whose arrays live on any vendor's GPU. Importing it opens no device."""

# ruff: noqa: F401, F403
from math import e, inf, nan, pi

from . import fft, linalg, nn, random, special
from ._api.array import API_VERSION as __array_api_version__
from ._api.array import Array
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
from ._core.device import Device
from ._core.dtypes import bool_ as bool
from ._core.dtypes import (
    complex64,
    complex128,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)
from ._core.errors import DeviceLostError, KernelCompileError
from ._interop.dask_hooks import register_chunk_type as _register_chunk_type
from ._interop.dlpack import *

__version__ = "0.1.0"
newaxis = None

_register_chunk_type(Array)
