# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.deferred cimport underlying
from ..._core.values cimport Node, Scalar, Storage, View
from ..codegen.expression cimport Expression, line_for
from . cimport graph
from .updates cimport Updates, is_whole

cdef _sources(value)
cdef bint _can_join(list waiting, new) except -1
@cython.locals(expression=Expression, outs=dict, totals=dict, values=list)
cdef _flattened(list waiting, Node last)
cdef bint _is_row_total(View leaf, View out) except -1

@cython.final
cdef class Backlog:
    cdef object _gpu, _faults, _writes
    cdef list _reductions
    cdef Updates _updates

    cpdef bint is_empty(self) except -1
    cpdef bint has_updates(self) except -1
    cpdef bint add_reduction(self, reduction) except -1
    cpdef bint add_update(self, Expression expression, View target) except -1
    cpdef bint may_end_in(self, Node node) except -1
    @cython.locals(waiting=list)
    cpdef bint run(self, Node last, View target) except -1
    @cython.locals(updates=Updates, expression=Expression, node=Node, count=Py_ssize_t)
    cdef bint _run_updates(self, Node last, View target) except -1
    cdef _attempt(self, Storage result, launch, tuple arguments)
    @cython.locals(expression=Expression, node=Node, waiting=list)
    cdef bint _run_together(self, Node last, View target) except -1
