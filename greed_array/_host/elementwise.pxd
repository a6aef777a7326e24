# C types for the optional compiled build of the module beside this file.
cimport cython
from .._core.values cimport Scalar, Storage, View

@cython.locals(view=View, arrays=list)
cpdef run(device, signature, args, shape)
cpdef element(View view)
cdef _cell(View view)
cpdef assign(View target, value)
