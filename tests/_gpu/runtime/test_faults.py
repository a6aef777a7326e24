"""Faults that could take the interpreter down. Each scenario runs in a process of its own."""

import os
import subprocess
import sys

import pytest

import fault_scenarios

POSIX_ONLY = ("fork", "interrupt")


@pytest.mark.parametrize("name", fault_scenarios.SCENARIOS)
def test_scenario_ends_cleanly_and_quietly(name, importable):
    if os.name != "posix" and name.startswith(POSIX_ONLY):
        pytest.skip("this system has neither fork nor signals")
    environment = {key: value for key, value in os.environ.items() if key not in ("XDG_RUNTIME_DIR", "NODEVICE_SELECT")}
    command = [sys.executable, fault_scenarios.__file__, name]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
    assert (result.returncode, result.stderr, result.stdout) == (0, "", "done\n")
