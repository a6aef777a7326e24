# C types for the optional compiled build of the module beside this file.
cimport cython
from .._core cimport memory
from .._core.c_api cimport weak_reference
from .._core.elementwise cimport applied
from .._core.values cimport ArrayBase, Node, Scalar, View
from .._ops cimport operators

cdef type _Array
cdef object _DOUBLE
cdef frozenset _BASIC_INDICES, NUMBER_TYPES

@cython.locals(array=ArrayBase, node=Node)
cpdef wrap(value)
cdef bint _is_basic(key) except -1
@cython.locals(view=View)
cdef _indexed(ArrayBase array, key)
