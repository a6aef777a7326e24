"""A run of a suite: first the untimed work in many processes, then each library alone."""

import argparse
import importlib.util
import os
import sys
import tempfile
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from time import perf_counter

from . import measure
from .cases import Case
from .comparison import Comparison
from .libraries import LIBRARIES, Greed, Library, NumPy
from .results import REFERENCE, Results
from .workers import Job, Suite, Worker

_ENVIRONMENT = {"SCIPY_ARRAY_API": "1"}
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_CACHE_VARIABLES = ("__GL_SHADER_DISK_CACHE_PATH", "MESA_SHADER_CACHE_DIR", "CUPY_CACHE_DIR", "CUDA_CACHE_PATH")


def command_line(module: str, description: str | None, seconds: float, limit: float) -> argparse.ArgumentParser:
    """The options that every suite takes."""
    parser = argparse.ArgumentParser(prog=f"python -m {module}", description=description)
    add = parser.add_argument
    add("-k", default="", metavar="PATTERN", help="only cases whose 'group: name, size' matches")
    add("--libraries", nargs="*", choices=LIBRARIES, help="those to time; by default ours and the installed peers")
    add("--skip", nargs="+", default=[], choices=LIBRARIES, help="those not to run; without numpy, peers check us")
    add("--results", type=Path, help="a folder that keeps results, so that a later run times only ours again")
    add("--again", action="store_true", help="time the peers even where --results has their figures")
    add("--pause", type=float, default=0, metavar="SECONDS", help="also time a call after the GPU has idled so long")
    add("--cold", action="store_true", help="time only first calls, with empty caches of compiled kernels")
    add("--seconds", type=float, default=seconds, help="the time to spend on each figure (%(default)s)")
    add("--limit", type=float, default=limit, help="the seconds after which a case is given up (%(default)s)")
    add("--jobs", type=int, default=os.cpu_count(), help="processes that compile kernels and check answers ahead")
    add("--no-warm-up", action="store_true", help="compile nothing ahead, as when the caches are warm already")
    return parser


@contextmanager
def stage(name: str) -> Iterator[None]:
    """Tells how long a part of the run took."""
    start = perf_counter()
    yield
    print(f"{name}: {perf_counter() - start:.1f} s", file=sys.stderr, flush=True)


class _Session:
    def __init__(self, suite: Suite, options: argparse.Namespace, scratch: Path) -> None:
        self._suite, self._options, self._scratch = suite, options, scratch
        self.cases = suite()
        self.results = Results(options.results or scratch)

    def _lacks(self, library: str, case: Case, figure: str) -> bool:
        record = self.results.of(case.title).get(library, {})
        return not (figure in record or record.get("failure"))

    def _to_time(self) -> dict[type[Library], list[Case]]:
        options = self._options
        installed = [key for key in ("cupy", "torch", "jax", "numpy") if importlib.util.find_spec(key)]
        chosen = ["ours", *installed] if options.libraries is None else options.libraries
        figure = "first" if options.cold else "paused" if options.pause else "single"

        def wanted(kind: type[Library], case: Case) -> bool:
            # NumPy is slow, so it is timed on every case only when it is named.
            takes_part = kind.name in case.peers or (kind is NumPy and bool(options.libraries) and not case.transfer)
            return issubclass(kind, Greed) or (takes_part and (options.again or self._lacks(kind.name, case, figure)))

        kinds = [LIBRARIES[key] for key in chosen if key not in options.skip]
        return {kind: cases for kind in kinds if (cases := [case for case in self.cases if wanted(kind, case)])}

    def _work_off(self, kind: type[Library], job: Job, queue: deque[Case]) -> None:
        with closing(Worker(kind, self._suite, _ENVIRONMENT | _ONE_THREAD)) as worker, suppress(IndexError):
            while True:
                case = queue.popleft()
                record = worker.run(job, case, self._options.limit)
                if job is measure.reference:
                    self.results.add(REFERENCE, case.title, record)

    def _prepare(self, to_time: dict[type[Library], list[Case]]) -> None:
        options = self._options
        work: list[tuple[type[Library], Job, deque[Case]]] = []
        if options.jobs > 1 and not options.no_warm_up:
            work += [(kind, measure.first_call, deque(cases)) for kind, cases in to_time.items() if kind.caches_kernels]
        unchecked = [case for case in self.cases if self._lacks(REFERENCE, case, "answer")]
        if unchecked and "numpy" not in options.skip:
            work.append((NumPy, measure.reference, deque(unchecked)))
        share = max(1, options.jobs // max(1, len(work)))
        shifts = [each for each in work for _ in range(min(share, len(each[2])))]
        with ThreadPoolExecutor(max(1, options.jobs)) as threads:
            list(threads.map(lambda shift: self._work_off(*shift), shifts))

    def run(self) -> None:
        options, to_time = self._options, self._to_time()
        caches = dict.fromkeys(_CACHE_VARIABLES, str(self._scratch)) if options.cold else {}
        timings = partial(measure.timings, budget=options.seconds, pause=options.pause)
        with ExitStack() as stack:
            workers = [
                stack.enter_context(closing(Worker(kind, self._suite, _ENVIRONMENT | caches))) for kind in to_time
            ]
            if not options.cold:
                with stage("Preparing"):
                    self._prepare(to_time)
            for worker, (kind, cases) in zip(workers, to_time.items()):
                with stage(f"{kind.name}, {len(cases)} cases"), closing(worker):
                    for case in cases:
                        start = perf_counter()
                        record = worker.run(measure.first_call if options.cold else timings, case, options.limit)
                        self.results.add(kind.name, case.title, record | {"spent": perf_counter() - start})


def compare(suite: Suite, options: argparse.Namespace) -> Sequence[Comparison]:
    """Runs what the options ask for, and returns every case of the suite for which ours has a record."""
    with tempfile.TemporaryDirectory() as scratch:
        session = _Session(suite, options, Path(scratch))
        if not session.cases:
            sys.exit(f"No case matches {options.k!r}.")
        session.run()
    records = [(case, session.results.of(case.title)) for case in session.cases]
    return [Comparison(case, found) for case, found in records if Greed.name in found]
