"""Runs the Array API standard's, NumPy's, scikit-learn's or SciPy's own tests on greed_array.

Arguments that are not listed here go to pytest, as in `-k matmul -x`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from . import scipy_modules, suites

ROOT = Path(__file__).resolve().parents[1]


def build_parser() -> argparse.ArgumentParser:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--device", default="webgpu", help="webgpu (default), webgpu:N or cpu")
    common.add_argument("--placement", default="gpu", choices=["gpu", "auto"], help="default: gpu")
    common.add_argument("--workers", default=1, type=int, help="processes to spread the tests over (default: 1)")
    common.add_argument("--only", nargs="+", default=[""], metavar="TEXT", help="test files whose path holds a TEXT")

    parser = argparse.ArgumentParser(prog="python -m conformance", description=__doc__)
    commands = parser.add_subparsers(dest="suite", required=True)
    standard = commands.add_parser("standard", parents=[common], allow_abbrev=False, help="array-api-tests")
    standard.add_argument("checkout", type=Path, help="a checkout of data-apis/array-api-tests, with its submodule")
    standard.add_argument("--examples", default=20, type=int, help="examples for each test (default: 20)")
    commands.add_parser("sklearn", parents=[common], allow_abbrev=False, help="scikit-learn's array API tests")
    commands.add_parser("scipy", parents=[common], allow_abbrev=False, help="SciPy's array API tests")
    commands.add_parser("numpy", parents=[common], allow_abbrev=False, help="NumPy's tests of its functions")
    for name in scipy_modules.NAMES:
        commands.add_parser(name, parents=[common], allow_abbrev=False, help=f"SciPy's tests, pointed at our {name}")
    return parser


def run(suite: suites.Suite, files: list[Path], options: argparse.Namespace, pytest_arguments: list[str]) -> int:
    environment = os.environ | suite.environment
    environment |= {"GREED_DEVICE": options.device, "GREED_PLACEMENT": options.placement}
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-m", "pytest", "-q", "-rN", "--tb=short", "--disable-warnings"]
    command += ["-p", "no:cacheprovider", "-p", "conformance.plugins.summary", f"--suite={options.suite}"]
    command += [f"--rootdir={suite.root}", *suite.arguments]
    if options.workers > 1:
        # Neighbouring tests share pipelines, and this scheduler keeps them on one worker.
        command += [f"--numprocesses={options.workers}", "--dist=worksteal"]
        environment.setdefault("OMP_NUM_THREADS", "1")
    with tempfile.TemporaryDirectory() as scratch:
        environment["HYPOTHESIS_STORAGE_DIRECTORY"] = scratch
        return subprocess.run([*command, *map(str, files), *pytest_arguments], env=environment).returncode


def main(arguments: list[str] | None = None) -> int:
    parser = build_parser()
    options, pytest_arguments = parser.parse_known_args(arguments)
    try:
        if options.suite == "standard":
            suite = suites.standard(options.checkout.resolve(), options.examples)
        elif options.suite in scipy_modules.NAMES:
            suite = scipy_modules.suite(options.suite)
        else:
            suite = {"numpy": suites.numpy, "sklearn": suites.sklearn, "scipy": suites.scipy}[options.suite]()
        files = suite.select(options.only)
    except suites.SuiteError as error:
        parser.error(str(error))
    return run(suite, files, options, pytest_arguments)


if __name__ == "__main__":
    sys.exit(main())
