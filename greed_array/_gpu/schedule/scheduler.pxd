# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.values cimport Node, Scalar, Storage, View
from ..codegen.expression cimport Expression

cdef class Scheduler:
    cdef object _gpu, _runtime, _backlog, _seen_holding
    cdef public bint is_behind
    cdef bint _is_busy

    @cython.locals(expression=Expression, node=Node)
    cdef _flatten(self, list values, size, room, bint takes_sides)
    cpdef store(self, Node node)
    @cython.locals(node=Node)
    cdef _store_together(self, list nodes)
    cdef _record(self, Node node, View result)
    cpdef assign(self, View target, value, others=*)
    cpdef assign_or_fall_back(self, View target, value, others=*)
    cdef _map(self, Expression expression, list values, View target)
    cpdef settle(self, View target)
    cdef _store_readers(self, View target)

cdef bint _reads_other_positions(Expression expression, View target)
