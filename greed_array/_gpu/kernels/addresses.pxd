# C types for the optional compiled build of the module beside this file.
from ..._core.elementwise cimport gpu_operand
from ..._core.values cimport View

cpdef bint check_known(tuple shape, indices, tuple batch, Py_ssize_t axis, operation) except -1
cpdef tuple fault_word(gpu, operation, in_place=*)
cpdef tuple pattern_of(indices)
cpdef tuple pointer_of(gpu, View view, indices, axis)
cpdef expression_apart(gpu, value, View target, size, own_buffers)
