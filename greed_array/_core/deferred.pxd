# C types for the optional compiled build of the module beside this file.
cimport cython
from .values cimport Node, Storage, View

@cython.locals(node=Node)
cpdef defer(device, signature, args, shape)
@cython.locals(inner=Node, storage=Storage, readers=list, weight=Py_ssize_t)
cpdef enlist(Node node)
@cython.locals(view=View, node=Node)
cpdef underlying(operand)
cdef _prune(list readers)
