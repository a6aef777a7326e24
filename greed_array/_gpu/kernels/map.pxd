# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.values cimport View
from ..codegen.expression cimport Expression
from ..runtime.kernel cimport Kernel
from ..runtime.pool cimport Buffer

@cython.locals(kernel=Kernel, head=tuple, fields=list)
cpdef run_map(gpu, Expression expression, View target, sides)
@cython.locals(view=View, buffer=Buffer)
cpdef bint prepare_map(gpu, Expression expression, View target) except -1
