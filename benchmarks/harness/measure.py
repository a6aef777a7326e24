"""The jobs that a worker does on one case. Each returns a record: figures in seconds and bytes, and the answer."""

import statistics
from dataclasses import replace
from time import perf_counter, sleep
from typing import Any

import numpy as np

from .answers import digest
from .cases import Case, Program
from .inputs import Noise, noise
from .libraries import Library

Record = dict[str, Any]

_MOST_REPEATS, _QUEUED_RUNS, _MOST_COMPILING_CALLS = 25, 3, 8
# Compiles are lost in a first call as long as this, so it stands for the later ones.
_LONG_CALL_SECONDS = 2.5


class _Timer:
    """Calls programs on the inputs of one case."""

    def __init__(self, library: Library, case: Case) -> None:
        self._library, self._case, self._quickest = library, case, float("inf")
        # Inputs cut from a larger pooled block would pin the rest of it, and results placed there would go uncounted.
        library.release()
        if case.transfer == "upload":
            self._inputs = [source.values(noise) for source in case.inputs()]
        else:
            self._inputs = [library.make(source) for source in case.inputs()]
        self._settle(self._inputs)
        self.use(case.instead.get(library.name, case.program))

    def use(self, program: Program) -> None:
        library = self._library
        self._program = (lambda x: program(library, x)) if self._case.transfer else library.prepared(program)

    def _settle(self, arrays: list[Any]) -> None:
        self._library.launch(arrays)
        self._library.wait()

    def time(self, calls: int = 1) -> tuple[float, Any]:
        """The seconds for each of `calls` calls with one wait at the end, and the last result."""
        program, launch, inputs = self._program, self._library.launch, self._inputs
        if self._case.consumes_inputs:
            inputs = [x.copy() if getattr(x, "ndim", 0) else x for x in inputs]
            self._settle(inputs)
        start = perf_counter()
        for _ in range(calls):
            result = None
            result = program(*inputs)
            launch(result if isinstance(result, tuple) else (result,))
        self._library.wait()
        seconds = (perf_counter() - start) / calls / self._case.operations
        if calls == 1:
            self._quickest = min(self._quickest, seconds)
        return seconds, result

    def _time_without_compiles(self) -> float:
        """A program's kernels change for a few calls while its arrays move to the GPU."""
        for _ in range(_MOST_COMPILING_CALLS):
            before, seconds = self._library.compiles(), self.time()[0]
            if self._library.compiles() == before:
                break
        return seconds

    def steady(self, budget: float) -> Record:
        """The medians of single calls and of runs of queued ones, each from about `budget` seconds of calls."""
        times = [self._time_without_compiles()]
        # The quickest call sets the count, so that a late compile cannot stand for them all.
        while len(times) < (repeats := self._repeats(self._quickest, budget)):
            times.append(self.time()[0])
        single = statistics.median(times)
        if self._case.consumes_inputs:
            return {"single": single}
        if 2 * single * self._case.operations > budget:
            return {"single": single, "queued": single}
        return {"single": single, "queued": statistics.median(self.time(repeats)[0] for _ in range(_QUEUED_RUNS))}

    def _repeats(self, seconds: float, budget: float) -> int:
        fitting = int(budget / (seconds * self._case.operations))
        return min(_MOST_REPEATS, max(3, fitting)) if seconds < 10 * budget else 1


def timings(library: Library, case: Case, budget: float, pause: float) -> Record:
    timer = _Timer(library, case)
    baseline = library.release()
    first, result = timer.time()
    record = {"peak": library.held() - baseline, "answer": digest(library, case.essence(result))}
    del result
    if first > _LONG_CALL_SECONDS and (case.consumes_inputs or library.name == "NumPy"):
        return record | {"single": first}
    record |= timer.steady(budget)
    if pause:
        sleep(pause)
        record["paused"] = timer.time()[0]
    if library.name in case.own:
        timer.use(case.own[library.name])
        timer.time()
        record |= {figure: min(record[figure], seconds) for figure, seconds in timer.steady(budget).items()}
    return record


def first_call(library: Library, case: Case) -> Record:
    seconds, result = _Timer(library, case).time()
    # This compiles the kernels that read the answer, too.
    digest(library, case.essence(result))
    return {"first": seconds * case.operations}


def _widened(source: Any) -> Any:
    dtype = np.dtype(source.dtype)
    wide = np.result_type(dtype, np.float64) if dtype.kind in "fc" else dtype
    return replace(source, dtype=wide.name) if isinstance(source, Noise) else source.astype(wide)


def reference(library: Library, case: Case) -> Record:
    if case.wide_reference:
        inputs = [_widened(source) for source in case.inputs()]
        case = replace(case, inputs=lambda: inputs)
    return {"answer": digest(library, case.essence(_Timer(library, case).time()[1]))}
