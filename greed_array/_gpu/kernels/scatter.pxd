# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.elementwise cimport gpu_operand
from ..._core.values cimport Scalar, View, size_of
from ..codegen.expression cimport Expression
from .addresses cimport check_known, fault_word, pattern_of, pointer_of

@cython.locals(fused=Expression, buffer=View)
cdef Expression _apart(gpu, pointer, View target, size)
