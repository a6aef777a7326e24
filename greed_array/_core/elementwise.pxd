# C types for the optional compiled build of the module beside this file.
cimport cython
from . cimport placement
from .deferred cimport defer
from .dtypes cimport coerce
from .settings cimport Settings
from .signature cimport Signature
from .values cimport Node, Scalar, View, size_of

cdef Settings settings

@cython.locals(
    view=View, node=Node, result=View, signature=Signature, branch=dict, shape=tuple, own_shape=tuple, args=list,
    on_gpu=bint, on_host=bint, grows=bint, saving=double, inherited=double, own=double,
)
cpdef applied(op, tuple operands)
cdef dict _branch(dict tree, key)
@cython.locals(view=View, node=Node)
cdef _type_of(operand)
@cython.locals(view=View)
cpdef gpu_operand(value)
