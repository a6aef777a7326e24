"""A quick part of NumPy's, scikit-learn's and SciPy's own suites, and the runner's bookkeeping."""

import re
import subprocess
import sys

import pytest

from conformance.causes import load_causes

ALL_FEATURES = "shader-f64,shader-int64,subgroup,immediates"


def run(*arguments):
    return subprocess.run([sys.executable, "-m", *arguments], capture_output=True, text=True, timeout=1800)


def passed(*arguments):
    done = run("conformance", *arguments)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr
    return int(re.search(r"^passed: (\d+)", done.stdout, re.MULTILINE)[1])


def test_part_of_scikit_learn(importable):
    assert passed("sklearn", "--only", "test_array_api.py", "test_extmath", "test_label") > 100


def test_part_of_scikit_learn_with_no_optional_feature(importable, monkeypatch):
    monkeypatch.setenv("GREED_DISABLE_FEATURES", ALL_FEATURES)
    monkeypatch.setenv("GREED_LIMITS", "webgpu")
    assert passed("sklearn", "--only", "test_label", "test_split") > 10


def test_part_of_numpy(importable):
    assert passed("numpy", "--only", "twodim_base", "index_tricks") > 50


def test_part_of_scipy(importable):
    files = ["test_variation", "fft/tests/test_helper", "test_constants", "test_special_matrices", "test_savitzky"]
    assert passed("scipy", "--only", *files) > 50


def test_the_residency_table_tells_the_gpu_from_the_host(importable):
    table = run("conformance.residency", "special.erf", "special.j0").stdout
    assert "| `special.erf` | GPU |" in table and "| `special.j0` | through the host |" in table


def test_a_wrong_checkout_is_named(importable, tmp_path):
    done = run("conformance", "standard", str(tmp_path))
    assert done.returncode == 2 and "not a checkout of array-api-tests" in done.stderr


@pytest.mark.parametrize("suite", ["standard", "numpy", "scipy"])
def test_a_known_cause_hides_no_other_error(suite):
    causes = load_causes(suite)
    assert causes
    for cause in causes:
        assert cause.evidence and not re.search(cause.error, "RuntimeError: a kernel gave the wrong number")
