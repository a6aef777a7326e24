# C types for the optional compiled build of the module beside this file.
cimport cython

# Values form no cycles, so the collector need not track them.
@cython.final
@cython.no_gc
cdef class Storage:
    cdef object __weakref__
    cdef public object host, buffer, owner, unchecked, fault
    cdef public Node pending
    cdef public Storage mirror
    cdef public double saving
    cdef public Py_ssize_t waits
    cdef public list pieces, readers
    cdef public frozenset as_source

@cython.final
@cython.no_gc
cdef class View:
    cdef public object device, dtype, shape, strides, offset, _array
    cdef public Storage storage
    cdef public bint is_read_only

    cpdef numpy(self)
    cpdef overlaps(self, View other)
    cpdef coincides(self, View other)

@cython.final
@cython.no_gc
cdef class Scalar:
    cdef public object number, dtype

@cython.final
@cython.no_gc
cdef class Node:
    cdef object __weakref__
    cdef public object device, signature, args, dtype, shape, holder, promised
    cdef public Py_ssize_t weight, uses
    cdef public frozenset sources
    cdef public View stored
    cdef public list readers
