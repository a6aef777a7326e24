# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.values cimport Node, Scalar, View

cdef class Expression:
    cdef list _key
    cdef dict _positions
    cdef object _substitutes
    cdef public list leaves, buffers, offsets, numbers, nodes, windows, tables
    cdef public object form
    cdef public bint is_plain

    @cython.locals(node=Node, view=View, key=list, token=tuple)
    cdef _visit(self, operand, shape)
    @cython.locals(buffer=View, slot=Py_ssize_t)
    cdef _add_leaf(self, View view)
