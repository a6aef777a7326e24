"""Takes the place of c_api.py in the compiled build."""

from cpython.slice cimport PySlice_GetIndicesEx
from cpython.weakref cimport PyWeakref_NewRef


cpdef weak_reference(target):
    return PyWeakref_NewRef(target, None)


cpdef tuple slice_steps(slice item, Py_ssize_t extent):
    cdef Py_ssize_t start, stop, step, count
    PySlice_GetIndicesEx(item, extent, &start, &stop, &step, &count)
    return start, step, count
