# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.values cimport View, size_of
from ..codegen.expression cimport Expression
from ..runtime.kernel cimport Kernel
from .addresses cimport check_known, fault_word, pattern_of, pointer_of

@cython.locals(shape=tuple, batch=tuple, parameters=tuple, out=View, view=View, fused=Expression, kernel=Kernel)
cpdef gather(gpu, source, indices, operation, Py_ssize_t axis=*)
