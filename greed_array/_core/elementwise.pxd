# C types for the optional compiled build of the module beside this file.
cimport cython
from . cimport placement
from .deferred cimport defer
from .settings cimport Settings
from .signature cimport Signature
from .values cimport Node, Scalar, View

cdef Settings settings

@cython.locals(
    view=View, node=Node, result=View, signature=Signature, types=tuple, shape=tuple, own_shape=tuple, args=list,
    on_gpu=bint, on_host=bint, grows=bint,
)
cpdef applied(op, tuple operands)
cpdef gpu_operand(value)
