"""The runner that points SciPy's tests at our modules."""

import re
import subprocess
import sys

import pytest

from conformance import scipy_modules
from conformance.causes import load_causes


def test_only_tests_that_call_ours_count(importable):
    """The second of these tests calls only a private helper of SciPy's."""
    chosen = "test_gauss03 or test_gaussian_kernel1d or test_white_tophat03"
    command = [
        sys.executable,
        "-m",
        "conformance",
        "ndimage",
        "--only",
        "test_filters",
        "test_morphology",
        "-k",
        chosen,
    ]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr
    assert "passed: 1, known failures: 1, unlisted failures: 0, skipped by the suite: 1" in done.stdout


@pytest.mark.parametrize("name", scipy_modules.NAMES)
def test_a_module_names_real_files_and_hides_no_other_error(name):
    assert scipy_modules.suite(name).files
    for cause in load_causes(name):
        assert cause.evidence and not re.search(cause.error, "RuntimeError: a kernel gave the wrong number")
