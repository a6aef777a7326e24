"""Runs the CuPy programs of a checkout of spcl/npbench on greed_array, with only their import changed."""

import json
import multiprocessing
import pickle
import re
import runpy
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from .harness import report, session
from .harness.cases import OURS, Case, Program

# NPBench's own bound on the relative error, unless a program sets another.
_TOLERANCE = 1e-5


@cache
def _function(path: Path, name: str, module: str) -> Program:
    source = re.sub(r"^import cupy\b", f"import {module}", path.read_text("utf-8"), flags=re.MULTILINE)
    names: dict[str, Any] = {"__name__": path.stem}
    exec(compile(source, path, "exec"), names)
    return names[name]


@dataclass(frozen=True)
class Benchmark:
    checkout: Path
    name: str
    info: dict[str, Any]
    preset: str
    inputs_folder: Path

    def file(self, suffix: str = "") -> Path:
        return (
            self.checkout / "npbench/benchmarks" / self.info["relative_path"] / f"{self.info['module_name']}{suffix}.py"
        )

    @property
    def _saved(self) -> Path:
        return self.inputs_folder / self.preset / self.name

    def save_inputs(self) -> None:
        """Makes the arguments once for all libraries, with the arrays in files that they can map."""
        if (self._saved / "arguments.pickle").exists():
            return
        values = dict(self.info["parameters"][self.preset])
        if init := self.info.get("init"):
            # One program draws from NumPy's global generator.
            np.random.seed(0)
            made = runpy.run_path(str(self.file()))[init["func_name"]](*(values[name] for name in init["input_args"]))
            values |= zip(init["output_args"], made if len(init["output_args"]) > 1 else [made])
        self._saved.mkdir(parents=True, exist_ok=True)
        for place, name in enumerate(self.info["input_args"]):
            if name in self.info["array_args"]:
                np.save(self._saved / f"{place}.npy", values.pop(name))
        (self._saved / "arguments.pickle").write_bytes(
            pickle.dumps([values.get(name) for name in self.info["input_args"]])
        )

    def inputs(self) -> list[Any]:
        arguments = pickle.loads((self._saved / "arguments.pickle").read_bytes())
        for path in self._saved.glob("*.npy"):
            arguments[int(path.stem)] = np.asarray(np.load(path, mmap_mode="r"))
        return arguments

    def program(self, module: str) -> Program:
        """Returns a list of the outputs, and then every array that may hold deferred work."""

        def run(xp: Any, *arguments: Any) -> tuple[Any, ...]:
            returned = _function(self.file("_cupy"), self.info["func_name"], module)(*arguments)
            returned = [] if returned is None else list(returned) if isinstance(returned, tuple | list) else [returned]
            named = dict(zip(self.info["input_args"], arguments))
            arrays = [named[name] for name in self.info["array_args"]]
            outputs = returned + [named[name] for name in self.info["output_args"]]
            # A few programs name no output, and only write to an argument.
            return outputs or arrays, *returned, *arrays

        return run

    def case(self) -> Case:
        return Case(
            "NPBench",
            self.name,
            self.program(OURS),
            self.inputs,
            tolerance=max(self.info.get("norm_error", _TOLERANCE), self.info.get("rtol", 0)),
            norm=2,
            size=self.preset,
            peers=("CuPy",),
            instead={"CuPy": self.program("cupy"), "NumPy": self.program("numpy")},
            consumes_inputs=True,
            settings={"default_float": "float64"},
        )


def _benchmarks(checkout: Path, preset: str, inputs_folder: Path, pattern: str) -> list[Benchmark]:
    found = [
        Benchmark(checkout, path.stem, json.loads(path.read_text("utf-8"))["benchmark"], preset, inputs_folder)
        for path in sorted(checkout.glob("bench_info/*.json"))
    ]
    return [each for each in found if each.file("_cupy").exists() and re.search(pattern, each.case().title)]


def _cases(benchmarks: list[Benchmark]) -> list[Case]:
    return [each.case() for each in benchmarks]


def main() -> bool:
    parser = session.command_line("benchmarks.npbench", __doc__, seconds=0.03, limit=60)
    parser.add_argument("checkout", type=Path, help="the folder that holds bench_info")
    parser.add_argument("--preset", type=str.upper, default="M", choices=["S", "M", "L"])
    parser.add_argument("--inputs", type=Path, help="a folder that keeps the programs' inputs for later runs")
    options = parser.parse_args()
    if not (options.checkout / "bench_info").is_dir():
        parser.error(f"{options.checkout} is not a checkout of spcl/npbench: it has no bench_info")
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks = _benchmarks(options.checkout, options.preset, options.inputs or Path(scratch), options.k)
        spawning = multiprocessing.get_context("spawn")
        with session.stage("Making inputs"), ProcessPoolExecutor(max(1, options.jobs), spawning) as processes:
            list(processes.map(Benchmark.save_inputs, benchmarks))
        found = session.compare(partial(_cases, benchmarks), options)
    print(report.page(found, report.details(found), report.summary(found)))
    return any(each.fault for each in found)


if __name__ == "__main__":
    sys.exit(main())
