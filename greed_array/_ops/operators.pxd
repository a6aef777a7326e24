# C types for the optional compiled build of the module beside this file.
cimport cython
from .._core cimport memory
from .._core.c_api cimport weak_reference
from .._core.elementwise cimport applied
from .._core.locking cimport Lock
from .._core.settings cimport Settings
from .._core.values cimport ArrayBase, Node, View

cdef Lock lock
cdef Settings settings
cdef dict _COMPARISONS
cdef frozenset NUMBER_TYPES
cdef object _POW

cpdef binary(op, a, b)
cpdef update(op, ArrayBase array, other)
@cython.locals(view=View, scalar=bint)
cpdef in_place(op, target, other)
