# C types for the optional compiled build of the module beside this file.
cimport cython
from .c_api cimport weak_reference
from .locking cimport Lock
from .settings cimport Settings
from .values cimport Node, Storage, View, row_major

cdef Lock lock
cdef Settings settings
cdef Py_ssize_t MAX_SOURCES, MAX_WEIGHT
cdef frozenset NO_SOURCES
cdef object ref

cpdef Node defer(device, signature, args, shape)
@cython.locals(inner=Node, storage=Storage, readers=list, weight=Py_ssize_t, own=frozenset, sources=frozenset)
cpdef enlist(Node node)
@cython.locals(view=View, node=Node)
cpdef underlying(operand)
@cython.locals(node=Node)
cdef _prune(list readers)
@cython.locals(storage=Storage)
cpdef View promised_view(Node node)
