"""A thread that encodes and submits a batch while Python records the next. Only the compiled build has it.

wgpu takes longer over a dispatch than all of our own code does. A Python thread could not take that over, since it
would wait for the interpreter's lock after every call. The caller's own batches are encoded here too, which spares
them a dozen calls through cffi.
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
from libc.stdint cimport uint32_t, uint64_t

cdef extern from "pythread.h":
    unsigned long PyThread_get_thread_ident() nogil

cdef extern from *:
    """
    #ifdef _WIN32
    __declspec(dllimport) int __stdcall SwitchToThread(void);
    #define give_way SwitchToThread
    #else
    #include <sched.h>
    #define give_way sched_yield
    #endif
    """
    int give_way() nogil

cdef enum:
    CAPACITY = 256
    MOST_COPIES = 2
    # Waking a thread takes longer than a batch does, so each side first polls for about a millisecond.
    ROUNDS = 512
    POLLS = 64


cdef struct Command:
    void *pipeline
    void *group
    const char *parameters
    uint32_t nbytes, offset, width, height
    bint is_immediate


cdef struct Copy:
    void *source
    void *target
    uint64_t start, place, nbytes


cdef struct Api:
    void *(*create_encoder)(void *, void *) noexcept nogil
    void *(*begin_pass)(void *, void *) noexcept nogil
    void (*set_pipeline)(void *, void *) noexcept nogil
    void (*set_group)(void *, uint32_t, void *, size_t, const uint32_t *) noexcept nogil
    void (*set_immediates)(void *, uint32_t, const void *, size_t) noexcept nogil
    void (*dispatch)(void *, uint32_t, uint32_t, uint32_t) noexcept nogil
    void (*end_pass)(void *) noexcept nogil
    void (*release_pass)(void *) noexcept nogil
    void (*copy)(void *, void *, uint64_t, void *, uint64_t, uint64_t) noexcept nogil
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
    "wgpuCommandEncoderCopyBufferToBuffer",
    "wgpuCommandEncoderFinish",
    "wgpuCommandEncoderRelease",
    "wgpuQueueSubmit",
    "wgpuCommandBufferRelease",
)


cdef struct Mailbox:
    Api api
    # Python releases `posted` to offer a batch, and whoever acquires it delivers. The thread then releases `returned`.
    PyThread_type_lock posted, returned, alarm
    Command commands[CAPACITY]
    Py_ssize_t count
    unsigned long deliverer
    bint is_asleep, has_begun, has_failed, is_dismissed


cdef bint _acquired_by_polling(PyThread_type_lock lock) noexcept nogil:
    cdef int _round, _poll
    for _round in range(ROUNDS):
        for _poll in range(POLLS):
            if PyThread_acquire_lock(lock, NOWAIT_LOCK):
                return True
        # The other side may be waiting for this very core.
        give_way()
    return False


cdef int _unpack(list dispatches, Command *command) except -1:
    cdef tuple dispatch
    assert len(dispatches) <= CAPACITY
    for dispatch in dispatches:
        command.pipeline, command.group = <void *><size_t>dispatch[0].address, <void *><size_t>dispatch[1].address
        command.parameters, command.nbytes = <bytes>dispatch[2], len(<bytes>dispatch[2])
        command.is_immediate, command.offset = dispatch[3] is None, dispatch[3] or 0
        command.width, command.height = dispatch[4], dispatch[5]
        command += 1
    return 0


cdef void _encode_pass(Api *api, void *encoder, Command *commands, Py_ssize_t count) noexcept nogil:
    cdef void *compute = api.begin_pass(encoder, NULL)
    cdef void *pipeline = NULL
    cdef Command *command
    cdef Py_ssize_t index
    for index in range(count):
        command = &commands[index]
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


cdef void _deliver(Mailbox *box) noexcept nogil:
    cdef Api *api = &box.api
    box.deliverer = PyThread_get_thread_ident()
    cdef void *encoder = api.create_encoder(api.device, NULL)
    _encode_pass(api, encoder, box.commands, box.count)
    cdef void *commands = api.finish(encoder, NULL)
    api.release_encoder(encoder)
    # Submitting an invalid batch would abort the process.
    if not box.has_failed:
        api.submit(api.queue, 1, &commands)
    api.release_commands(commands)
    box.deliverer = 0


cdef void _serve(void *argument) noexcept nogil:
    cdef Mailbox *box = <Mailbox *>argument
    while not box.is_dismissed:
        if _acquired_by_polling(box.posted):
            box.has_begun = True
            _deliver(box)
            PyThread_release_lock(box.returned)
        else:
            box.is_asleep = True
            PyThread_acquire_lock(box.alarm, WAIT_LOCK)


cdef PyThread_type_lock _held_lock():
    cdef PyThread_type_lock lock = PyThread_allocate_lock()
    PyThread_acquire_lock(lock, WAIT_LOCK)
    return lock


cdef class CommandBuffer:
    cdef Api *_api
    cdef void *_handle

    def submit(self):
        with nogil:
            self._api.submit(self._api.queue, 1, &self._handle)

    def __dealloc__(self):
        if self._handle:
            with nogil:
                self._api.release_commands(self._handle)


cdef class Courier:
    cdef Mailbox _box
    cdef bint _is_out
    # Keeps the handles and the parameters alive.
    cdef list _batch
    cdef public object failure

    def __init__(self, addresses):
        for index, address in enumerate(addresses):
            (<void **>&self._box.api)[index] = <void *><size_t>address
        self._box.posted, self._box.returned, self._box.alarm = _held_lock(), _held_lock(), _held_lock()
        if <long>PyThread_start_new_thread(_serve, &self._box) == -1:
            raise RuntimeError("can't start new thread")
        # The thread has no way to hold a reference.
        Py_INCREF(self)

    @property
    def is_busy(self):
        if self._is_out and PyThread_acquire_lock(self._box.returned, NOWAIT_LOCK):
            self._is_out, self._batch = False, None
        return self._is_out

    @property
    def has_begun(self):
        return self._box.has_begun

    def encode(self, dispatches, list copies):
        cdef Command[CAPACITY] commands
        cdef Copy[MOST_COPIES] moves
        cdef Py_ssize_t index, count = len(dispatches), move_count = len(copies)
        if count > CAPACITY or move_count > MOST_COPIES:
            return None
        _unpack(list(dispatches), commands)
        cdef Copy *move = moves
        for source, start, target, place, nbytes in copies:
            move[0] = Copy(<void *><size_t>source, <void *><size_t>target, start, place, nbytes)
            move += 1
        cdef CommandBuffer encoded = CommandBuffer.__new__(CommandBuffer)
        cdef Api *api = &self._box.api
        cdef void *encoder
        encoded._api = api
        with nogil:
            encoder = api.create_encoder(api.device, NULL)
            if count:
                _encode_pass(api, encoder, commands, count)
            for index in range(move_count):
                move = &moves[index]
                api.copy(encoder, move.source, move.start, move.target, move.place, move.nbytes)
            encoded._handle = api.finish(encoder, NULL)
            api.release_encoder(encoder)
        return encoded

    def post(self, list dispatches):
        assert not self._is_out
        _unpack(dispatches, self._box.commands)
        self._box.count, self._box.has_begun, self._batch, self._is_out = len(dispatches), False, dispatches[:], True
        del dispatches[:]
        PyThread_release_lock(self._box.posted)
        # If the thread is only about to sleep, `drain` delivers.
        if self._box.is_asleep:
            self._wake()

    cdef void _wake(self) noexcept:
        self._box.is_asleep = False
        PyThread_acquire_lock(self._box.alarm, NOWAIT_LOCK)
        PyThread_release_lock(self._box.alarm)

    def drain(self):
        if self._is_out:
            # wgpu needs the interpreter if it calls back.
            with nogil:
                if PyThread_acquire_lock(self._box.posted, NOWAIT_LOCK):
                    _deliver(&self._box)
                elif not _acquired_by_polling(self._box.returned):
                    PyThread_acquire_lock(self._box.returned, WAIT_LOCK)
            self._is_out, self._batch = False, None

    def claims(self, fault):
        if PyThread_get_thread_ident() != self._box.deliverer:
            return False
        self._box.has_failed, self.failure = True, self.failure or fault
        return True

    def dismiss(self):
        self.drain()
        self._box.is_dismissed = True
        self._wake()
