# C types for the optional compiled build of the module beside this file.
from .._core.counters cimport Tally
from .._core.values cimport Scalar, Storage, View, row_major

cdef Tally tally
cdef object QUIET, trace, CANONICAL

cpdef array_of(value)
cpdef View result_like(operand, array)
