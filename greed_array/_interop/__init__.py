"""Exchange with other libraries: DLPack, NumPy's protocols, pickle and Dask.

These modules map other libraries' calls onto the public namespace, and the array object inherits from them. So they
import `greed_array` while it is still loading, and may look names up in it only inside functions.
"""
