"""Exchange with other libraries: DLPack, NumPy's protocols, pickle, Dask and xarray.

Loading this fills in the hooks through which the array object reaches it.
"""

import copyreg

from .._array.array import Array
from .._array.protocols import hooks
from .._core.device import Device
from . import dask_hooks, dlpack, numpy_calls, pickling, xarray_hooks

hooks.run_function, hooks.run_ufunc = numpy_calls.run_function, numpy_calls.run_ufunc
hooks.dlpack_device, hooks.export_dlpack = dlpack.device_of, dlpack.export
hooks.pickled_state = pickling.array_state
hooks.restored_value, hooks.restored_device = pickling.restored_value, pickling.restored_device
hooks.dask_token, hooks.greet_dask = dask_hooks.token, dask_hooks.register_chunk_type
hooks.greet_xarray = xarray_hooks.choose_indexing_adapter

copyreg.pickle(Device, lambda device: (Array.__unpickle_device__, (pickling.device_state(device),)))
dask_hooks.register_chunk_type()
