"""Windows Python under Wine, whose DirectX 12 and Vulkan both end in Mesa 26's software driver."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from . import installing
from .installing import ROOT, installed, run

# Rust's standard library imports this, and Wine 8 lacks it. An older function does the same job.
_RANDOM_BYTES = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
# Wine kills a process that lingers for a second after its exit, as one with a full shader cache to write does. Only a
# Windows parent still gets the true status.
_LAUNCHER = "import subprocess, sys; sys.exit(subprocess.call([sys.executable, *sys.argv[1:]]))"


def microsoft_compiler(name: str) -> Path:
    return installing.dawn() / "node_modules/webgpu/dist/win32-x64" / name


def windows_path(path: Path) -> str:
    return f"Z:{path}"


@installed
def windows_python(folder: Path) -> None:
    python = "3.11"
    # Later NumPy calls functions that Wine 8's C library lacks.
    needed = ["numpy==2.2.*", f"wgpu=={version('wgpu')}", "jinja2", "platformdirs"]
    for_tests = ["array-api-strict", "hypothesis", "mpmath", "ndindex", "pandas", "psutil", "scipy==1.17.*"]
    # pip cannot see that on Windows pytest needs colorama, and pandas tzdata.
    for_tests += ["pytest", "pytest-json-report", "colorama", "tzdata"]
    installing.conda_packages(folder, [f"python={python}"], "win-64")
    installing.windows_wheels(folder / "Lib/site-packages", python, needed + for_tests)
    shutil.copy(microsoft_compiler("d3dcompiler_47.dll"), folder)
    (folder / "forward.def").write_text(_RANDOM_BYTES)
    (folder / "empty.s").write_text("nop\n")
    run("as", "empty.s", "-o", "empty.o", cwd=folder)
    run("objcopy", "-O", "pe-x86-64", "empty.o", "empty.obj", cwd=folder)
    run("ld", "-mi386pep", "--shared", "--entry=0", "empty.obj", "forward.def", "-obcryptprimitives.dll", cwd=folder)


@contextmanager
def _display() -> Iterator[str]:
    """DirectX wants a screen, even for computing."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@contextmanager
def windows() -> Iterator[tuple[list[str], dict[str, str]]]:
    """The command that starts Windows Python, and the environment that it needs."""
    installing.system_packages("wine", "wine64", "xvfb", "binutils")
    python, driver = windows_python(), installing.mesa_26_driver()
    with _display() as display:
        environment = driver | {
            "DISPLAY": display,
            "WINEPREFIX": str(installing.HOME / "wine"),
            "WINEDEBUG": "-all",
            "WINEPATH": f"{windows_path(python)};{windows_path(python / 'Library/bin')}",
            # Microsoft's own C library and FXC, and no dialogs.
            "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase,d3dcompiler_47=n,b;winedbg.exe=d",
            "PYTHONPATH": windows_path(ROOT),
            "PYTHONUTF8": "1",
        }

        def service(*command: str, check: bool = True) -> None:
            # Wine's services outlive the command that starts them, and would hold a pipe open.
            nowhere = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
            subprocess.run(command, env=os.environ | environment, check=check, timeout=600, **nowhere)

        try:
            service("wine", "winecfg", "-v", "win10")
            service("wineserver", "--wait")
            service("wineserver", "--persistent")
            service("wine", "cmd", "/c", "exit")
            yield ["wine", str(python / "python.exe"), "-c", _LAUNCHER], environment
        finally:
            service("wineserver", "--kill", check=False)
