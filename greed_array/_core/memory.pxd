# C types for the optional compiled build of the module beside this file.
cimport cython
from . cimport placement
from .deferred cimport promised_view
from .elementwise cimport gpu_operand
from .locking cimport Lock
from .values cimport ArrayBase, Node, Scalar, Storage, View, row_major

cdef Lock lock

cpdef element(View view)
@cython.locals(node=Node)
cpdef View as_view(value)
cpdef View own_view(ArrayBase array)
cpdef launch_one(value)
@cython.locals(storage=Storage)
cpdef writer(work, View target, tuple operands)
cpdef assign(View target, value)
cpdef assign_on_host(View target, value)
