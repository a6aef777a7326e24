"""Settings, profiles and the command line."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

import greed_array as xp
from greed_array import _command_line
from greed_array._ops import calibration
from support import NO_DRIVERS, assert_same


def run_python(*arguments, **variables):
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GREED_")} | variables
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)


def test_config_restores_and_takes_any_letter_case():
    with xp.config(default_float=" Float64", fusion="OFF"):
        assert xp.ones(1).dtype == xp.float64
    assert xp.ones(1).dtype == xp.float32


@pytest.mark.parametrize(
    ("changes", "error", "text"),
    [
        ({"fusoin": "off"}, TypeError, "fusoin.*fusion"),
        ({"placement": "fast"}, ValueError, "auto, gpu"),
        ({"memory_limit": -1}, ValueError, "positive"),
        ({"device": "webgpu:99"}, ValueError, "this machine has"),
        ({"disable_features": "f64"}, ValueError, "shader-f64"),
        ({"float64": "off"}, ValueError, "contradicts"),
    ],
)
def test_a_bad_setting_changes_nothing(changes, error, text):
    with pytest.raises(error, match=text):
        xp.config(default_float="float64", **changes)
    assert xp.ones(1).dtype == xp.float32


@pytest.mark.uses_host
def test_arrays_move_between_devices():
    x = xp.asarray(np.arange(3, dtype="int32"))
    for device in xp.__array_namespace_info__().devices():
        moved = x.to_device(device)
        assert moved.device == device
        assert_same(moved + 1, np.int32([1, 2, 3]))
    with pytest.raises(ValueError, match="different devices"):
        x + moved


@pytest.mark.uses_host
def test_profile(tmp_path, caplog):
    with xp.profile() as outer, caplog.at_level("DEBUG", "greed_array"):
        x = xp.asarray(np.ones(50_000, "float32"))
        with xp.profile() as inner:
            for _ in range(3):
                xp.synchronize(xp.trunc(xp.sign(-x)) * x)
        np.asarray(x)
        xp.sum(xp.ones(3, device="cpu"))
    xp.synchronize(x + 1)

    rows = {row.kind: row for row in outer.rows}
    assert set(rows) == {"kernel", "upload", "download", "compile", "host"}
    kernel = rows["kernel"]
    assert kernel.name.endswith("[negative sign trunc multiply]")
    assert (kernel.calls, kernel.bytes) == (3, 3 * 2 * x.nbytes)
    assert kernel.seconds > 0
    assert rows["upload"].bytes == rows["download"].bytes == x.nbytes
    assert [row.kind for row in inner.rows] == ["kernel", "compile"]
    assert kernel.name in str(outer)
    assert f"compiled {kernel.name}" in caplog.text

    outer.write_chrome_trace(tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    spans = [event for event in events if event.get("cat") == "kernel"]
    assert len(spans) == 3
    assert all(span["ts"] >= 0 and span["dur"] > 0 for span in spans)


def test_profile_of_more_kernels_than_one_query_set_holds():
    x = xp.zeros(4)
    xp.synchronize(x)
    with xp.profile() as profile:
        for _ in range(1100):
            x += 1
    assert profile.rows[0].calls == 1100
    assert all(event.seconds is not None for event in profile._events)


@pytest.mark.uses_host
def test_demo_checks_every_device(capsys):
    assert _command_line.main([]) == 0
    assert capsys.readouterr().out.count("agrees with NumPy") == len(xp.__array_namespace_info__().devices())


def test_info_names_the_emulated_dtypes():
    result = run_python("-m", "greed_array", "info", GREED_DISABLE_FEATURES="Shader-F64")
    assert (result.returncode, result.stderr) == (0, "")
    assert "disable_features=shader-f64" in result.stdout
    assert "emulated: float64, complex128\n" in result.stdout


def test_calibrate_command(capsys, monkeypatch, tmp_path):
    device = xp.__array_namespace_info__().default_device()
    monkeypatch.setattr(device, "_crossover", device._crossover)
    monkeypatch.setattr(calibration, "_SIZES", [1 << 12, 1 << 13])
    monkeypatch.setattr(calibration, "_path", lambda: tmp_path / "crossovers.json")
    assert _command_line.main(["calibrate"]) == 0
    stored = json.loads((tmp_path / "crossovers.json").read_text())[device.description]
    assert f"up to {stored['elements']:,} elements" in capsys.readouterr().out


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux's drivers can be hidden through the environment")
def test_no_driver_at_all():
    program = "import greed_array as xp; x = xp.ones(3) + xp.ones(3); print(x.device, float(xp.sum(x)))"
    result = run_python("-c", program, **NO_DRIVERS)
    assert result.stdout == "cpu 6.0\n"
    assert result.stderr.count("RuntimeWarning") == 1
    assert "GREED_DEVICE=webgpu" in result.stderr
    demo = run_python("-m", "greed_array", **NO_DRIVERS)
    assert (demo.returncode, demo.stderr) == (0, "")
    assert "agrees with NumPy" in demo.stdout
