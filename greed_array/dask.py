"""Dask, for data that outgrows one buffer, one GPU or one machine. Importing this makes our arrays valid chunks."""

from ._interop.dask_hooks import register_chunk_type as _register_chunk_type

try:
    import dask.array as _dask_array  # noqa: F401

    from ._interop.dask_workers import assign_adapters
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}; greed_array.dask needs: pip install 'greed_array[dask]'") from None

__all__ = ["assign_adapters"]

_register_chunk_type()
