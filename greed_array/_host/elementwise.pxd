# C types for the optional compiled build of the module beside this file.
cimport cython
from .._core.counters cimport Tally
from .._core.signature cimport Signature
from .._core.values cimport Scalar, Storage, View, row_major

cdef Tally tally
cdef object _array, _ndarray, QUIET, trace

@cython.locals(view=View, arrays=list)
cpdef run(device, Signature signature, args, tuple shape)
cpdef element(View view)
cdef _cell(View view)
cpdef assign(View target, value)
