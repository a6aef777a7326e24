# C types for the optional compiled build of the module beside this file.
cimport cython
from .._core cimport memory, placement
from .._core.locking cimport Lock
from .._core.values cimport ArrayBase, Node, Scalar, View, size_of
from .positions cimport common_shape

cdef Lock lock

@cython.final
cdef class _Selection:
    cdef object base
    cdef Py_ssize_t axis
    cdef list arrays, origins

    cdef lone_mask(self)
    cdef tuple indices(self)

cdef bint _needs_no_parsing(index, tuple shape) except -1
@cython.locals(selection=_Selection)
cpdef get(value, key)
@cython.locals(selection=_Selection)
cpdef put(View target, key, source)
@cython.locals(selection=_Selection)
cpdef combine_at(op, View target, key, source)
