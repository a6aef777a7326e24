# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.values cimport Node
from ..codegen.expression cimport Expression
from . cimport costs, graph

cpdef bint is_better_read(Node node, list results, size) except -1
@cython.locals(node=Node)
cpdef Node last_better_read(Expression flat, list results, size)
@cython.locals(node=Node, state=list, sides=list)
cpdef list side_results(Expression flat, list results, room)
