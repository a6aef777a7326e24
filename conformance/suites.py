"""Where each suite's tests are, and what pytest needs to run them on our arrays."""

import os
import re
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

NAMESPACE = "greed_array"
# The chapters of NumPy's tests that are about functions which we have.
_NUMPY_TESTS = {
    "_core": ["function_base", "shape_base"],
    "lib": [
        "arraypad",
        "arraysetops",
        "function_base",
        "histograms",
        "index_tricks",
        "nanfunctions",
        "packbits",
        "polynomial",
        "shape_base",
        "stride_tricks",
        "twodim_base",
        "type_check",
        "ufunclike",
    ],
}


class SuiteError(Exception):
    """A suite cannot be run as asked."""


@dataclass(frozen=True)
class Suite:
    # Test names are relative to this folder.
    root: Path
    files: list[Path]
    arguments: list[str]
    environment: dict[str, str]

    def select(self, texts: list[str]) -> list[Path]:
        """The test files whose path holds any of `texts`."""
        names = {path: path.relative_to(self.root).as_posix() for path in self.files}
        for text in texts:
            if not any(text in name for name in names.values()):
                raise SuiteError(f"no test file of this suite has {text!r} in its path")
        return [path for path, name in names.items() if any(text in name for text in texts)]


def standard(checkout: Path, examples: int) -> Suite:
    files = sorted(checkout.glob("array_api_tests/test_*.py"))
    if not files:
        raise SuiteError(f"{checkout} is not a checkout of array-api-tests; see docs/conformance.md")
    if not (checkout / "array-api/src").is_dir():
        raise SuiteError(f"{checkout / 'array-api'} is empty; run `git submodule update --init` in the checkout")
    for module, package in [("ndindex", "ndindex"), ("pytest_jsonreport", "pytest-json-report")]:
        _package_folder(module, package)
    # With a deadline, the example that compiles a pipeline would fail as too slow.
    arguments = [f"--max-examples={examples}", "--disable-deadline", "-p", "conformance.plugins.standard"]
    environment = {"ARRAY_API_TESTS_MODULE": NAMESPACE, "ARRAY_API_TESTS_VERSION": "2025.12"}
    return Suite(checkout, files, arguments, environment)


def sklearn() -> Suite:
    folder = _package_folder("sklearn", "scikit-learn")
    files = {*_files_matching(folder, r"yield_namespace|yield_mixed"), folder / "tests/test_common.py"}
    arguments = ["-c", os.devnull, "-p", "conformance.plugins.sklearn_backend"]
    return Suite(folder.parent, sorted(files), arguments, {"SCIPY_ARRAY_API": "1"})


def scipy() -> Suite:
    folder = _package_folder("scipy", "scipy")
    files = _files_matching(folder, r"def test\w*\([^)]*\bxp\b")
    arguments = ["-c", os.devnull, "-p", "conformance.plugins.scipy_backend", "-m", "array_api_backends and not slow"]
    # SciPy's tests assume a float64 default of every library but PyTorch.
    return Suite(folder.parent, files, arguments, {"SCIPY_ARRAY_API": "1", "GREED_DEFAULT_FLOAT": "float64"})


def numpy() -> Suite:
    folder = _package_folder("numpy", "numpy")
    files = [folder / part / f"tests/test_{name}.py" for part, names in _NUMPY_TESTS.items() for name in names]
    arguments = ["-c", os.devnull, "--import-mode=importlib", "-p", "conformance.plugins.numpy_namespace"]
    return Suite(folder.parent, files, [*arguments, "-m", "not slow"], {"GREED_DEFAULT_FLOAT": "float64"})


def _package_folder(module: str, package: str) -> Path:
    spec = find_spec(module)
    if spec is None or spec.origin is None:
        raise SuiteError(f"this suite needs {package}: pip install {package}")
    return Path(spec.origin).parent


def _files_matching(folder: Path, pattern: str) -> list[Path]:
    return [path for path in sorted(folder.rglob("tests/test_*.py")) if re.search(pattern, path.read_text("utf-8"))]
