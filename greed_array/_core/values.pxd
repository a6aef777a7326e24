# C types for the optional compiled build of the module beside this file.
cimport cython
from .c_api cimport slice_steps
from .signature cimport Signature

cdef frozenset _NO_SOURCES

cpdef size_of(tuple shape)
cpdef tuple row_major(tuple shape)

# Values form no cycles, so the collector need not track them.
@cython.final
@cython.no_gc
cdef class Storage:
    cdef object __weakref__
    cdef public object host, buffer, owner, page, unchecked, fault
    cdef public Node pending
    cdef public Storage mirror
    cdef public double saving, credit
    cdef public Py_ssize_t waits, writes
    cdef public list pieces, readers
    cdef public frozenset as_source

@cython.final
@cython.no_gc
cdef class View:
    cdef public object device, dtype, offset, _array
    cdef public tuple shape, strides
    cdef public Storage storage
    cdef public bint is_read_only

    cpdef numpy(self)
    cpdef View restrided(self, shape, strides, shift=*)
    cpdef bint overlaps(self, View other) except -1
    cpdef bint coincides(self, View other) except -1
    @cython.locals(items=tuple, shape=tuple, strides=tuple, axis=Py_ssize_t, ndim=Py_ssize_t, is_plain=bint)
    cpdef View indexed(self, key)

@cython.final
@cython.no_gc
cdef class Scalar:
    cdef public object number, dtype

@cython.no_gc
cdef class Ramp:
    cdef public object offset
    cdef public tuple shape, strides

@cython.final
@cython.no_gc
cdef class Table:
    cdef public View view
    cdef public object dtype

@cython.final
@cython.no_gc
cdef class Node:
    cdef object __weakref__
    cdef public object device, args, dtype, size, holder, promised
    cdef public tuple shape
    cdef public Signature signature
    cdef public Py_ssize_t weight, uses
    cdef public frozenset sources
    cdef public View stored
    cdef public list readers

@cython.no_gc
cdef class ArrayBase:
    cdef object __weakref__
    cdef public object _value
