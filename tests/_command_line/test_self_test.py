"""`python -m greed_array check` passes on a sound device, and fails on one whose kernels do not run."""

import dataclasses

import pytest

import greed_array as xp
from assumptions import assuming
from greed_array import _command_line
from greed_array._command_line import commands, self_test
from greed_array._command_line.checks import CHECKS
from greed_array._gpu.codegen.builder import Builder
from greed_array._gpu.codegen.templates import SHADERS

# The references are computed on the host.
pytestmark = pytest.mark.uses_host

FAMILIES = list(dict.fromkeys(check.family for check in CHECKS))


def test_every_folder_of_kernels_has_checks():
    folders = {path.parent.name for path in SHADERS.glob("*/*.wgsl") if "\nfn run(" in path.read_text("utf-8")}
    assert folders <= set(FAMILIES)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_planted_fault_is_caught(monkeypatch, family):
    """The family's dispatches do nothing, as happens on Metal to one with too many threads."""
    build = Builder.build

    def faulty(builder, template, *arguments):
        shader = build(builder, template, *arguments)
        # A user's code runs inside the kernels of `map`, and is what turns `checked` on.
        planted = shader.checked if family == "custom" else template.startswith(f"{family}/")
        idle = dataclasses.replace(shader, source=lambda _: "@compute @workgroup_size(1) fn main() {}")
        return idle if planted else shader

    device = xp.__array_namespace_info__().default_device()
    _, check, dtype = next(self_test.chosen_checks(f"^{family}:", every_dtype=False))
    monkeypatch.setattr(Builder, "build", faulty)
    with assuming():
        assert self_test.fault_of(xp, check, dtype, device)
    monkeypatch.undo()
    assert self_test.fault_of(xp, check, dtype, device) is None


def test_the_report_names_the_adapter_and_each_check(capsys):
    assert _command_line.main(["check", "-k", "MAP: arithmetic"]) == 0
    report = capsys.readouterr().out
    assert "driver: " in report
    assert f"All 2 checks agree with NumPy on {xp.__array_namespace_info__().default_device().description}" in report


def test_a_wrong_number_fails_the_command(capsys, monkeypatch):
    wrong = dataclasses.replace(CHECKS[0], program=lambda xp, x, y: x + y, on_host=lambda xp, x, y: x - y)
    monkeypatch.setattr(self_test, "CHECKS", [wrong])
    assert _command_line.main(["check"]) == 1
    assert "FAILED: result 0: 70,001 of 70,001 elements differ" in capsys.readouterr().out


@pytest.mark.parametrize("pattern", ["no such check", "("])
def test_a_useless_pattern_is_refused(pattern):
    with pytest.raises(SystemExit, match="1"):
        _command_line.main(["check", "-k", pattern])


def test_an_adapter_that_would_not_be_chosen_does_not_fail_the_demo(capsys, monkeypatch):
    def job(xp, device, rows):
        if str(device) != "cpu":
            raise RuntimeError("a broken driver")
        return True

    monkeypatch.setattr(commands, "_try_a_job", job)
    assert _command_line.main([]) == 1
    assert "FAILED: a broken driver" in capsys.readouterr().out
    with xp.config(device="cpu"):
        assert _command_line.main([]) == 0
    report = capsys.readouterr().out
    assert "FAILED" not in report
    assert "webgpu:0 is not the default device" in report
