"""Tests greed_array on other drivers and shader compilers, from Debian or Ubuntu on x86-64 with no GPU."""

import argparse
import sys
import time
import traceback
from pathlib import Path

from conformance.suites import SuiteError

from .installing import SetupError
from .targets import COMPILERS, QUICK_TARGETS, TARGETS, Run


def _passes(name: str, run: Run) -> bool:
    print(f"\n== {name}: {TARGETS[name].__doc__}", flush=True)
    try:
        TARGETS[name](run)
    except (SetupError, SuiteError) as error:
        print(f"FAILED to set up: {error}")
        return False
    except Exception:
        traceback.print_exc(file=sys.stdout)
        return False
    return not run.failed


def _folder(name: str) -> Path:
    return Path(name).resolve()


def main() -> bool:
    parser = argparse.ArgumentParser(prog="python3 run.py platforms", description=__doc__)
    parser.add_argument("targets", nargs="*", type=str.lower, help=f"any of {', '.join(TARGETS)}; by default all")
    add = parser.add_argument
    add("--quick", action="store_true", help=f"the self-test alone, by default on {', '.join(QUICK_TARGETS)}")
    add("--every-dtype", action="store_true", help="compute each of the self-test's checks in more dtypes")
    add("--standard", type=_folder, metavar="CHECKOUT", help="run array-api-tests instead, on the targets named")
    add("--examples", default=5, type=int, help="for each test of that suite (default: 5)")
    add("-k", default="", metavar="PATTERN", help="only the self-test's checks, or that suite's files, that match")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)!r}; the targets are {', '.join(TARGETS)}")
    if options.standard and (not options.targets or COMPILERS & set(options.targets)):
        parser.error(f"--standard needs targets that compute: {', '.join(sorted(TARGETS.keys() - COMPILERS))}")
    outcomes = []
    for name in options.targets or (QUICK_TARGETS if options.quick else TARGETS):
        start = time.perf_counter()
        run = Run(options.quick, options.k, options.every_dtype, options.standard, options.examples)
        outcomes.append((name, _passes(name, run), time.perf_counter() - start))
    print()
    for name, passed, seconds in outcomes:
        print(f"{name:<16}{'passed' if passed else 'FAILED'}{seconds:6.0f} s")
    return not all(passed for _, passed, _ in outcomes)


sys.exit(main())
