# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.values cimport Node, Ramp, Scalar, Table, View

cdef tuple _SHORT_LINE, _LINES

cpdef line_for(tuple shape)

@cython.final
@cython.no_gc
cdef class Expression:
    cdef list _key
    cdef Py_ssize_t _count
    cdef dict _positions
    cdef object _substitutes
    cdef public list leaves, buffers, offsets, numbers, nodes, windows, tables
    cdef public object form, line
    cdef public bint is_plain

    @cython.locals(node=Node, view=View, scalar=Scalar, ramp=Ramp, key=list, positions=list)
    cdef _visit(self, operand, tuple shape)
    @cython.locals(buffer=View, slot=Py_ssize_t)
    cdef _add_leaf(self, View view)
    @cython.locals(key=list)
    cdef _add_access(self, buffer, dtype, shape, strides, misalignment)

@cython.locals(made=Expression)
cpdef Expression bare(form, line, list buffers, list offsets, list numbers)
