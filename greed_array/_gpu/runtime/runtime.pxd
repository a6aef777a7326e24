# C types for the optional compiled build of the module beside this file.
from ..._core.counters cimport Tally
from ..._core.locking cimport Lock

cdef Lock lock
cdef Tally tally
