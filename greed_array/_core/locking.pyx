"""Takes the place of locking.py in the compiled build, where entering an `RLock` would be a fifth of an operation."""

import os

from cpython.exc cimport PyErr_CheckSignals
from cpython.pythread cimport (
    NOWAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_get_thread_ident,
    PyThread_release_lock,
)

cdef extern from "pythread.h":
    int PyThread_acquire_lock_timed(PyThread_type_lock, long long microseconds, int interruptible) nogil
    int PY_LOCK_ACQUIRED


cdef class Lock:
    """Re-entrant. The interpreter's own lock guards its fields."""

    def __cinit__(self):
        self._lock = PyThread_allocate_lock()

    cpdef int __enter__(self) except -1:
        cdef long thread = PyThread_get_thread_ident()
        cdef bint is_held = (self._depth and self._owner == thread) or PyThread_acquire_lock(self._lock, NOWAIT_LOCK)
        while not is_held:
            PyErr_CheckSignals()
            with nogil:
                is_held = PyThread_acquire_lock_timed(self._lock, 50_000, True) == PY_LOCK_ACQUIRED
        self._owner = thread
        self._depth += 1
        return 0

    def __exit__(self, kind=None, error=None, traceback=None):
        self._depth -= 1
        if not self._depth:
            PyThread_release_lock(self._lock)


lock = Lock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=lock.__enter__, after_in_parent=lock.__exit__, after_in_child=lock.__exit__)
