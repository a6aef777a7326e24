# C types for the optional compiled build of the module beside this file.
cimport cython
from ..._core.counters cimport Tally
from ..._core.values cimport Storage, View, row_major, size_of
from ..codegen.expression cimport Expression, bare
from ..runtime.pool cimport Buffer

cdef Tally tally

@cython.locals(number=Py_ssize_t)
cdef _number_of(Storage storage, list storages)
@cython.locals(buffer=Buffer)
cpdef bint is_whole(View target) except -1

@cython.final
cdef class Updates:
    cdef object _gpu
    cdef public list waiting

    @cython.locals(earlier=Expression, written=View, storages=set)
    cpdef bint takes(self, Expression expression, View target) except -1
    @cython.locals(target=View)
    cpdef bint are_read_by(self, tuple shape, frozenset sources) except -1
    @cython.locals(expression=Expression, target=View, view=View, statements=list, key=list, keys=list, whole=Expression)
    cpdef bint run_together(self, list last) except -1
    cpdef run_first(self)
    cdef _launch(self, Expression expression, list targets, Py_ssize_t count)
