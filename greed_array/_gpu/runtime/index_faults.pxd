# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.values cimport Storage, View

@cython.final
cdef class IndexFaults:
    cdef object _pool, _transfers, _spoiled, _code
    cdef public Storage words
    cdef public dict open_checks
    cdef list _dependants, _unreported
    cdef Py_ssize_t _most_dependants
    cdef public bint is_watching

    @cython.locals(view=View, storage=Storage, place=Py_ssize_t)
    cpdef propagate(self, views, tuple writable)
    cpdef mark(self, Storage storage, unchecked, fault)
