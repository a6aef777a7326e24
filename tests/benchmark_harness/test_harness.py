"""The benchmark commands judge answers, survive faults and keep results. Nothing here looks at a time."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from benchmarks import rows
from benchmarks.harness import answers, measure
from benchmarks.harness.cases import OURS, Case
from benchmarks.harness.comparison import Comparison
from benchmarks.harness.libraries import Greed, NumPy
from benchmarks.harness.results import REFERENCE, Results
from benchmarks.sweep.operations import KINDS, drawn_cases

PROGRAMS = {
    "right": "def kernel(x):\n    x[1:] = np.exp(x[:-1]) / np.ones(1)\n",
    "wrong": "def kernel(x):\n    return x + len(np.__name__)\n",
    "endless": "def kernel(x):\n    while np.__name__ != 'numpy':\n        pass\n",
    "fatal": "import os\ndef kernel(x):\n    np.__name__ == 'numpy' or os._exit(1)\n",
}


def checkout(folder):
    """A folder laid out as NPBench is."""
    (folder / "bench_info").mkdir()
    programs = folder / "npbench/benchmarks/made_up"
    programs.mkdir(parents=True)
    for name, source in PROGRAMS.items():
        info = {
            "relative_path": "made_up",
            "module_name": name,
            "func_name": "kernel",
            "parameters": {"S": {"N": 9}},
            "init": {"func_name": "initialize", "input_args": ["N"], "output_args": ["x"]},
            **dict.fromkeys(["input_args", "array_args", "output_args"], ("x",)),
        }
        (folder / f"bench_info/{name}.json").write_text(json.dumps({"benchmark": info}))
        (programs / f"{name}.py").write_text("import numpy\ndef initialize(N):\n    return numpy.random.rand(N)\n")
        (programs / f"{name}_cupy.py").write_text(f"import cupy as np\n{source}")
    return folder


def test_the_npbench_runner_names_each_kind_of_failure(tmp_path, monkeypatch):
    monkeypatch.setenv("GREED_DEVICE", "cpu")
    options = ["--preset", "s", "--libraries", "ours", "--jobs", "1", "--limit", "5"]
    command = [sys.executable, "-m", "benchmarks.npbench", checkout(tmp_path), *options]
    run = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    failures = [line.removeprefix("- FAILED NPBench: ") for line in run.stdout.splitlines() if line.startswith("- ")]
    assert [failure.split(", off by")[0] for failure in failures] == [
        "endless, S: over the time limit",
        "fatal, S: the process died",
        "wrong, S: WRONG",
    ]
    assert run.returncode == 1


@pytest.mark.uses_host
def test_every_operation_of_the_sweep_agrees_with_numpy():
    cases = drawn_cases(1, 400, (2e3, 1e4), "")
    assert {case.name.split()[0] for case in cases} == {
        name.split()[0] for _, names in KINDS.values() for name in names
    }
    ours = Greed()
    with ours.configured({"device": "cpu"}):
        for case in cases:
            records = {OURS: measure.reference(ours, case), REFERENCE: measure.reference(NumPy(), case)}
            assert Comparison(case, records).error <= case.tolerance, case.title


def test_the_fused_sweep_has_every_fused_row_and_agrees_with_numpy():
    cases = drawn_cases(1, 16, (2e3, 1e4), "", fused=True)
    assert {case.name for case in cases} == {case.name for case in rows.matching("^fused")}
    for case in cases:
        records = {OURS: measure.reference(Greed(), case), REFERENCE: measure.reference(NumPy(), case)}
        assert Comparison(case, records).error <= case.tolerance, case.title


def test_a_seed_draws_the_same_cases_whatever_is_kept():
    titles = [case.title for case in drawn_cases(3, 60, (1e6, 3e7), "")]
    assert [case.title for case in drawn_cases(3, 60, (1e6, 3e7), "^FFT")] == [t for t in titles if t.startswith("FFT")]


def test_rows_have_distinct_titles():
    titles = [case.title for case in rows.matching("")]
    assert len(set(titles)) == len(titles) > 100


@pytest.mark.parametrize("planted", [1e3, np.nan])
def test_one_wrong_element_shows_in_a_digest(planted):
    right = np.random.default_rng(0).random(50_000)
    wrong = right.copy()
    wrong[12_346] = planted
    assert answers.error(answers.digest(NumPy(), wrong), answers.digest(NumPy(), right), np.inf) > 0.1


def test_results_outlive_a_run_that_was_cut_off(tmp_path):
    Results(tmp_path).add("CuPy", "row", {"single": 2.0})
    with (tmp_path / "CuPy.jsonl").open("a") as file:
        file.write('\n{"library": "CuPy", "ti')
    Results(tmp_path).add("PyTorch", "row", {"single": 3.0})
    Results(tmp_path).add(OURS, "row", {"single": 4.0})
    assert Comparison(Case("", "", print, list), Results(tmp_path).of("row")).ratio() == 0.5
