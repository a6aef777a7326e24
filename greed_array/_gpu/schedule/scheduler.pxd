# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.counters cimport Tally
from ..._core.deferred cimport enlist, underlying
from ..._core.locking cimport Lock
from ..._core.settings cimport Settings
from ..._core.values cimport Node, Scalar, Storage, View, row_major, size_of
from ..codegen.expression cimport Expression, bare, line_for
from . cimport costs, graph, inlining
from .backlog cimport Backlog
from .updates cimport is_whole

cdef Lock lock
cdef Settings settings
cdef Tally tally
cdef object MAX_BYTES

@cython.final
cdef class Scheduler:
    cdef object _gpu, _runtime, _seen_holding
    cdef Backlog _backlog
    cdef public bint is_behind
    cdef bint _is_busy

    @cython.locals(expression=Expression, node=Node, is_large=bint, is_plain=bint)
    cdef Expression _flatten(self, list values, size, Py_ssize_t room, bint takes_sides, line)
    @cython.locals(part=Node, base=Node, sides=list)
    cdef Expression _revised(self, Expression flat, list values, size, Py_ssize_t room, bint takes_sides)
    cpdef store(self, Node node)
    @cython.locals(node=Node, joins_backlog=bint)
    cdef _store_together(self, list nodes)
    @cython.locals(promised=Storage)
    cdef _record(self, Node node, View result)
    @cython.locals(values=list, is_large=bint, takes_sides=bint)
    cpdef assign(self, View target, value, others=*)
    cpdef assign_or_fall_back(self, View target, value, others=*)
    cdef _map(self, Expression expression, list values, View target)
    cpdef settle(self, View target)
    cpdef settle_for_update(self, View target)
    cdef _store_readers(self, View target)
    @cython.locals(readers=list, nodes=list)
    cdef list _readers_in_the_way(self, View target)
    @cython.locals(twin=Node, copy=Node, expression=Expression, copies=list)
    cdef _write_over_operand(self, View target, Node node)
    cdef bint _queue_element(self, View target, value) except -1
    @cython.locals(flat=Expression, statement=Expression, node=Node)
    cpdef update(self, View target, value)
    cpdef catch_up(self)
    @cython.locals(was_busy=bint)
    cdef bint _run_backlog(self, Node last, View target) except -1

@cython.locals(storage=Storage, view=View)
cdef bint _reads_other_positions(Expression expression, View target) except -1
cdef bint _can_become_copy(Node node, View target) except -1
