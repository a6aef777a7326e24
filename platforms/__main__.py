"""Tests greed_array on other drivers and shader compilers, from Debian or Ubuntu on x86-64 with no GPU."""

import argparse
import sys
import time
import traceback

from .installing import SetupError
from .targets import QUICK_TARGETS, TARGETS, Run


def _passes(name: str, run: Run) -> bool:
    print(f"\n== {name}: {TARGETS[name].__doc__}", flush=True)
    try:
        TARGETS[name](run)
    except SetupError as error:
        print(f"FAILED to set up: {error}")
        return False
    except Exception:
        traceback.print_exc(file=sys.stdout)
        return False
    return not run.failed


def main() -> bool:
    parser = argparse.ArgumentParser(prog="python3 run.py platforms", description=__doc__)
    parser.add_argument("targets", nargs="*", type=str.lower, help=f"any of {', '.join(TARGETS)}; by default all")
    parser.add_argument("--quick", action="store_true", help=f"fewer checks, by default on {', '.join(QUICK_TARGETS)}")
    parser.add_argument("-k", default="", metavar="PATTERN", help="only the self-test's checks that match")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)!r}; the targets are {', '.join(TARGETS)}")
    outcomes = []
    for name in options.targets or (QUICK_TARGETS if options.quick else TARGETS):
        start = time.perf_counter()
        outcomes.append((name, _passes(name, Run(options.quick, options.k)), time.perf_counter() - start))
    print()
    for name, passed, seconds in outcomes:
        print(f"{name:<16}{'passed' if passed else 'FAILED'}{seconds:6.0f} s")
    return not all(passed for _, passed, _ in outcomes)


sys.exit(main())
