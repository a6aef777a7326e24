# C types for the optional compiled build of the module beside this file.
from .._core.locking cimport Lock
from .._core.values cimport Node, View

cdef Lock lock

cdef list _views_in(arguments)
