"""Exchange with other libraries: DLPack, NumPy's protocols, pickle and Dask."""
