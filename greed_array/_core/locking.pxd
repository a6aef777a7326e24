# C types for the optional compiled build.
cimport cython
from cpython.pythread cimport PyThread_type_lock

@cython.final
cdef class Lock:
    cdef PyThread_type_lock _lock
    cdef long _owner
    cdef Py_ssize_t _depth

    cpdef int __enter__(self) except -1
