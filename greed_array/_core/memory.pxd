# C types for the optional compiled build of the module beside this file.
from .values cimport Scalar, Storage, View


cdef _writer(work, View target, tuple operands)
cpdef assign(View target, value)
cpdef assign_on_host(View target, value)
cpdef element(View view)
