# C types for the optional compiled build of the module beside this file.
from .._core.locking cimport Lock
from .schedule.graph cimport copied_operand
from .._core.values cimport Node, Storage, View, row_major, size_of

cdef Lock lock
