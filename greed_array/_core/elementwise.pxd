# C types for the optional compiled build of the module beside this file.
cimport cython
from .values cimport Node, Scalar, View

@cython.locals(view=View, node=Node, result=View, types=tuple, args=list, on_gpu=bint, on_host=bint, grows=bint)
cdef _applied(op, tuple operands)
cpdef gpu_operand(value)
