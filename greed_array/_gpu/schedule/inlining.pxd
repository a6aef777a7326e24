# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.values cimport Node, View
from ..codegen.expression cimport Expression
from . cimport costs, graph

cpdef bint is_better_read(Node node, list results, size) except -1
@cython.locals(node=Node)
cpdef Node last_better_read(Expression flat, list results, size)
@cython.locals(node=Node, state=list, sides=list)
cpdef list side_results(Expression flat, list results, room)
@cython.locals(flat=Expression, node=Node, base=Node, window=View, weight=Py_ssize_t, copies=dict, bases=list)
cpdef tuple through_windows(list results, size)
@cython.locals(node=Node)
cdef Node _stored_first(Node base, repeats, size)
