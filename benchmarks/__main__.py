"""Times the same programs on greed_array, NumPy and, where installed, CuPy and PyTorch, and checks the answers."""

import os

os.environ.setdefault("SCIPY_ARRAY_API", "1")

import argparse
import gc
import json
import re
import sys
import warnings
from pathlib import Path

import numpy as np

import greed_array

from . import libraries, report
from .measure import error, measure, sample
from .rows import ROWS


def run_row(row, size, contenders):
    inputs = row.inputs(size)
    label = " x ".join(f"{extent:,}" for extent in np.atleast_1d(size))
    figures, answers = {}, {}
    for library in contenders:
        try:
            with greed_array.config(**row.settings), warnings.catch_warnings(action="ignore"):
                figures[library.name], answers[library.name] = measure(library, row, inputs)
        except Exception as failure:
            print(f"{row.name}, {label}: {library.name} raised {failure!r:.300}", file=sys.stderr)
    if report.OURS not in answers or len(answers) < 2:
        return None
    if row.transfers:
        # NumPy has nothing to transfer, and only checks the answer.
        figures.pop("NumPy", None)
    if row.wide_reference and "NumPy" in answers:
        answers["NumPy"] = sample(libraries.NumPy(), row.program(np, *(data.astype("float64") for data in inputs)))
    ours, reference, *_ = answers.values()
    worst = error(ours, reference)
    result = {"group": row.group, "name": row.name, "size": label, "figures": figures}
    return result | {"error": worst, "correct": worst <= row.tolerance}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("-k", default="", metavar="PATTERN", help="only rows whose 'group: name' matches")
    parser.add_argument("--skip", nargs="+", default=[], choices=["numpy", "cupy", "torch"])
    parser.add_argument("--out", type=Path, help="a folder for results.json, table.md and chart.png")
    options = parser.parse_args()
    contenders = libraries.installed(options.skip)
    if len(contenders) < 2:
        parser.error("at least one other library must run, to check the answers against")

    adapter = greed_array.__array_namespace_info__().default_device().description
    print(f"{adapter}\n\n{report.HEADER}", flush=True)
    results, failures = [], 0
    # Full collections over the other libraries' millions of objects would land in whichever row is being timed.
    gc.freeze()
    for row in ROWS:
        for size in row.sizes if re.search(options.k, f"{row.group}: {row.name}") else ():
            result = run_row(row, size, contenders)
            failures += result is None or not result["correct"]
            if result:
                results.append(result)
                print(report.line(result), flush=True)
    print(f"\n{report.summary(results)}")
    if options.out:
        options.out.mkdir(parents=True, exist_ok=True)
        (options.out / "results.json").write_text(json.dumps({"adapter": adapter, "results": results}))
        table = [report.summary(results), "", report.HEADER, *map(report.line, results), ""]
        (options.out / "table.md").write_text("\n".join(table))
        report.chart(results, f"greed_array on {adapter}", options.out / "chart.png")
    return bool(failures)


sys.exit(main())
