# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.deferred cimport underlying
from ..._core.values cimport Node, Scalar, View, size_of
from ..codegen.expression cimport Expression

cpdef View view_in(operand)
cpdef copied_operand(value)
@cython.locals(node=Node, nodes=list, seen=set, views=set)
cpdef tuple members(Node root)
@cython.locals(node=Node)
cpdef list waiting(readers)
@cython.locals(view=View)
cpdef bint reads(Node node, View target) except -1
@cython.locals(buffer=View)
cpdef bint in_doubt(Expression expression) except -1
@cython.locals(flat=Expression)
cpdef Expression as_it_stands(Node node, line, Py_ssize_t room)
@cython.locals(node=Node, consumer=Node)
cpdef list last_consumers(list nodes)
@cython.locals(each=Node, view=View, last=Py_ssize_t)
cpdef crosswise_strides(Node node)
@cython.locals(base=Node)
cpdef through_window(View window)
@cython.locals(node=Node, view=View, args=list)
cdef _mapped(operand, tuple whole, View window, dict copies)
cdef Node _copy_into(dict copies, Node node, source)
