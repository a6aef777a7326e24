"""Sets up a fresh clone in .venv, then runs the demo or the tests, or builds the manual.

python3 run.py demo
python3 run.py test [pytest arguments]
python3 run.py docs
python3 run.py wheel [pytest arguments]
python3 run.py platforms [--quick]
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# OpenGL serves one smoke test, of an adapter that really lacks the 64-bit types.
DRIVER_PACKAGES = ["mesa-vulkan-drivers", "libvulkan1", "libegl1", "libgl1-mesa-dri"]
# Those that reach the compiled modules in most ways.
WHEEL_TESTS = tuple(f"tests/{name}" for name in ("_core", "_array", "_standard", "_gpu/schedule", "_gpu/runtime"))
PROBE = "import wgpu; print(*(a.info['backend_type'] for a in wgpu.gpu.enumerate_adapters_sync()))"
INSTALLED = (
    "import greed_array as xp; from greed_array._core import values; "
    "assert values.__file__.endswith('.py') is {}; assert float(xp.sum(xp.ones(10**6, device='webgpu'))) == 10**6"
)


def install(requirement: str) -> None:
    """Installs into .venv, unless that was done since pyproject.toml last changed."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + requirement.encode()).hexdigest()
    stamp = ENVIRONMENT / f"installed-{digest[:16]}"
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    if not stamp.exists():
        subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--editable", requirement], cwd=ROOT, check=True)
        stamp.touch()


def has_drivers() -> bool:
    backends = set(subprocess.run([PYTHON, "-c", PROBE], capture_output=True, text=True).stdout.split())
    return backends >= {"Vulkan", "OpenGL"} if sys.platform == "linux" else bool(backends)


def ensure_drivers() -> None:
    if has_drivers():
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], check=True, env=quiet)
        subprocess.run(["apt-get", "install", "-y", "-qq", *DRIVER_PACKAGES], check=True, env=quiet)
    if not has_drivers():
        sys.exit(
            "The tests run WGSL, which takes a GPU driver or Mesa's software ones (on Linux, Vulkan and OpenGL).\n"
            f"On Debian or Ubuntu: sudo apt-get install {' '.join(DRIVER_PACKAGES)}"
        )


def test_wheel(arguments: tuple[str, ...]) -> int:
    """Installs the package as a user would, with no compiler and then with one, and tests the compiled build."""
    with tempfile.TemporaryDirectory() as scratch:
        for folder in ("tests", "conformance", "benchmarks", "examples"):
            shutil.copytree(ROOT / folder, Path(scratch, folder))
        shutil.copy(ROOT / "pyproject.toml", scratch)
        pip = [PYTHON, "-m", "pip", "install", "--quiet", "--no-deps", "--no-cache-dir", "--upgrade", "--target"]
        for variables, is_plain in (({"CC": "no-compiler"}, True), ({"GREED_COMPILE": "1"}, False)):
            subprocess.run([*pip, scratch, ROOT], env=os.environ | variables, check=True)
            subprocess.run([PYTHON, "-c", INSTALLED.format(is_plain)], cwd=scratch, check=True)
        return subprocess.run([PYTHON, "-m", "pytest", "-q", "-n", "auto", *arguments], cwd=scratch).returncode


def main(command: str = "", *arguments: str) -> int:
    if command == "demo":
        install(".")
        return subprocess.run([PYTHON, "-m", "greed_array", *arguments], cwd=ROOT).returncode
    if command in ("test", "wheel"):
        install(".[test,lint]")
        ensure_drivers()
        if command == "wheel":
            return test_wheel(arguments or WHEEL_TESTS)
        return subprocess.run([PYTHON, "-m", "pytest", "-q", "-n", "auto", *arguments], cwd=ROOT).returncode
    if command == "docs":
        install(".[docs]")
        return subprocess.run([PYTHON, "-m", "tools.manual.site"], cwd=ROOT).returncode
    if command == "platforms":
        install(".[platforms]")
        return subprocess.run([PYTHON, "-m", "platforms", *arguments], cwd=ROOT).returncode
    sys.exit(__doc__)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
