"""A thread that encodes and submits a batch while Python records the next. Only the compiled build has it.

wgpu takes longer over a dispatch than all of our own code does. A Python thread could not take that over, since it
would wait for the interpreter's lock after every call.
"""

from cpython.pythread cimport (
    NOWAIT_LOCK,
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_release_lock,
    PyThread_start_new_thread,
    PyThread_type_lock,
)
from cpython.ref cimport Py_INCREF
from libc.stdint cimport uint32_t

cdef extern from "pythread.h":
    unsigned long PyThread_get_thread_ident() nogil

cdef enum:
    CAPACITY = 256
    # Waking a thread takes longer than a batch does, so each side first polls for some hundreds of microseconds.
    POLLS = 1 << 14


cdef struct Command:
    void *pipeline
    void *group
    const char *parameters
    uint32_t nbytes, offset, width, height
    bint is_immediate


cdef struct Api:
    void *(*create_encoder)(void *, void *) noexcept nogil
    void *(*begin_pass)(void *, void *) noexcept nogil
    void (*set_pipeline)(void *, void *) noexcept nogil
    void (*set_group)(void *, uint32_t, void *, size_t, const uint32_t *) noexcept nogil
    void (*set_immediates)(void *, uint32_t, const void *, size_t) noexcept nogil
    void (*dispatch)(void *, uint32_t, uint32_t, uint32_t) noexcept nogil
    void (*end_pass)(void *) noexcept nogil
    void (*release_pass)(void *) noexcept nogil
    void *(*finish)(void *, void *) noexcept nogil
    void (*release_encoder)(void *) noexcept nogil
    void (*submit)(void *, size_t, void **) noexcept nogil
    void (*release_commands)(void *) noexcept nogil
    void *device
    void *queue
    void *parameter_group


# What the constructor takes the addresses of, ahead of the three handles.
FUNCTIONS = (
    "wgpuDeviceCreateCommandEncoder",
    "wgpuCommandEncoderBeginComputePass",
    "wgpuComputePassEncoderSetPipeline",
    "wgpuComputePassEncoderSetBindGroup",
    "wgpuComputePassEncoderSetImmediates",
    "wgpuComputePassEncoderDispatchWorkgroups",
    "wgpuComputePassEncoderEnd",
    "wgpuComputePassEncoderRelease",
    "wgpuCommandEncoderFinish",
    "wgpuCommandEncoderRelease",
    "wgpuQueueSubmit",
    "wgpuCommandBufferRelease",
)


cdef struct Mailbox:
    Api api
    # Python releases `posted` to hand the mailbox over, and the thread releases `returned` to hand it back.
    PyThread_type_lock posted, returned
    Command commands[CAPACITY]
    Py_ssize_t count
    unsigned long thread
    bint is_asleep, has_failed, is_dismissed


cdef bint _acquired_by_polling(PyThread_type_lock lock) noexcept nogil:
    cdef int _
    for _ in range(POLLS):
        if PyThread_acquire_lock(lock, NOWAIT_LOCK):
            return True
    return False


cdef void _deliver(Mailbox *box) noexcept nogil:
    cdef Api *api = &box.api
    cdef void *encoder = api.create_encoder(api.device, NULL)
    cdef void *compute = api.begin_pass(encoder, NULL)
    cdef void *pipeline = NULL
    cdef Command *command
    cdef Py_ssize_t index
    for index in range(box.count):
        command = &box.commands[index]
        if command.pipeline != pipeline:
            pipeline = command.pipeline
            api.set_pipeline(compute, pipeline)
        api.set_group(compute, 0, command.group, 0, NULL)
        if command.is_immediate:
            api.set_immediates(compute, 0, command.parameters, command.nbytes)
        else:
            api.set_group(compute, 1, api.parameter_group, 1, &command.offset)
        api.dispatch(compute, command.width, command.height, 1)
    api.end_pass(compute)
    api.release_pass(compute)
    cdef void *commands = api.finish(encoder, NULL)
    api.release_encoder(encoder)
    # Submitting an invalid batch would abort the process.
    if not box.has_failed:
        api.submit(api.queue, 1, &commands)
    api.release_commands(commands)


cdef void _serve(void *argument) noexcept nogil:
    cdef Mailbox *box = <Mailbox *>argument
    box.thread = PyThread_get_thread_ident()
    while not box.is_dismissed:
        if not _acquired_by_polling(box.posted):
            box.is_asleep = True
            PyThread_acquire_lock(box.posted, WAIT_LOCK)
            box.is_asleep = False
        if box.count:
            _deliver(box)
        PyThread_release_lock(box.returned)


cdef class Courier:
    cdef Mailbox _box
    cdef bint _is_out
    # Keeps the handles and the parameters alive.
    cdef list _batch
    cdef public object failure

    def __init__(self, addresses):
        for index, address in enumerate(addresses):
            (<void **>&self._box.api)[index] = <void *><size_t>address
        self._box.posted, self._box.returned = PyThread_allocate_lock(), PyThread_allocate_lock()
        PyThread_acquire_lock(self._box.posted, WAIT_LOCK)
        PyThread_acquire_lock(self._box.returned, WAIT_LOCK)
        if <long>PyThread_start_new_thread(_serve, &self._box) == -1:
            raise RuntimeError("can't start new thread")
        # The thread has no way to hold a reference.
        Py_INCREF(self)

    @property
    def is_busy(self):
        if self._is_out and PyThread_acquire_lock(self._box.returned, NOWAIT_LOCK):
            self._is_out, self._batch = False, None
        return self._is_out and self._box.count > 0

    @property
    def is_asleep(self):
        return self._box.is_asleep or (self._is_out and not self._box.count)

    def post(self, list dispatches):
        cdef Command *command
        cdef tuple dispatch
        if self._is_out:
            return
        assert len(dispatches) <= CAPACITY
        command = self._box.commands
        for dispatch in dispatches:
            command.pipeline, command.group = <void *><size_t>dispatch[0].address, <void *><size_t>dispatch[1].address
            command.parameters, command.nbytes = <bytes>dispatch[2], len(<bytes>dispatch[2])
            command.is_immediate, command.offset = dispatch[3] is None, dispatch[3] or 0
            command.width, command.height = dispatch[4], dispatch[5]
            command += 1
        self._box.count, self._batch, self._is_out = len(dispatches), dispatches[:], True
        del dispatches[:]
        PyThread_release_lock(self._box.posted)

    def drain(self):
        if self.is_busy:
            self._take_back()

    cdef _take_back(self):
        # The thread needs the interpreter if wgpu calls back.
        with nogil:
            if not _acquired_by_polling(self._box.returned):
                PyThread_acquire_lock(self._box.returned, WAIT_LOCK)
        self._is_out, self._batch = False, None

    def claims(self, fault):
        if PyThread_get_thread_ident() != self._box.thread:
            return False
        self._box.has_failed, self.failure = True, self.failure or fault
        return True

    def dismiss(self):
        if self._is_out:
            self._take_back()
        self._box.is_dismissed = True
        self.post([])
