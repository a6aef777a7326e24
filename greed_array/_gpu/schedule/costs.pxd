# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.values cimport Node, View, size_of
from . cimport graph

cdef Py_ssize_t _READ_COST, _LOAD_COST, _BROADCAST_COST, _SCALAR_COST

cpdef bint fits(Node node) except -1
cpdef bint is_one_piece(node) except -1
@cython.locals(each=Node, view=View, cost=Py_ssize_t, widths=dict)
cpdef bint worth_storing(Node node, bint broadcast=*, Py_ssize_t times=*) except -1
cpdef bint is_temporary(Node node) except -1
cpdef bint is_superseded(Node node) except -1
@cython.locals(node=Node, heirs=set, state=list)
cpdef list loop_state(nodes)
cpdef bint can_be_side_result(Node node) except -1
