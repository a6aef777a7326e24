"""The platforms, and what is run on each."""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from . import installing, wine
from .installing import HERE, ROOT

_STEP_SECONDS = 2 * 3600
# Tests that need nothing but NumPy, and between them touch the arithmetic, the runtime and the packed dtypes.
_CROSS_SECTION = [
    "tests/_standard/test_pitfalls.py",
    "tests/_gpu/runtime/test_threads.py",
    "tests/_gpu/test_probes.py",
]
# The quick run leaves out the checks whose kernels take longest to compile.
_QUICK_CHECKS = "^(map|custom|reduce|scan|search|indexing|bins|matmul|sparse|sort: (short|unique))"


@dataclass
class Run:
    """One target's steps. A step that fails does not keep the later ones from running."""

    quick: bool
    pattern: str
    failed: bool = False

    def step(self, command: Sequence[str | Path], environment: Mapping[str, str]) -> None:
        # The caller's own settings would change what is tested.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("GREED_")}
        # Windows Python cannot start with a file as its output, so this is always a pipe.
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, cwd=ROOT, env=inherited | environment, errors="replace", **pipes) as process:
            watchdog = threading.Timer(_STEP_SECONDS, process.kill)
            watchdog.daemon = True
            watchdog.start()
            for line in process.stdout:
                print(line, end="", flush=True)
        watchdog.cancel()
        if process.returncode:
            self.failed = True
            print(f"FAILED with status {process.returncode}: {' '.join(map(str, command))}", flush=True)

    def compute(self, python: Sequence[str], environment: Mapping[str, str], adapter: str) -> None:
        """The self-test and some tests, on the adapter whose description holds `adapter`."""
        environment = {**environment, "GREED_PLACEMENT": "gpu"}
        found = installing.run(*python, "-m", "platforms.find_device", adapter, cwd=ROOT, env=os.environ | environment)
        environment["GREED_DEVICE"] = found.split()[-1]
        pattern = self.pattern or (_QUICK_CHECKS if self.quick else "")
        self.step([*python, "-m", "greed_array", "check", "-k", pattern], environment)
        if not (self.quick or self.pattern):
            self.step([*python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *_CROSS_SECTION], environment)

    @contextmanager
    def shaders(self, *profiles: str) -> Iterator[Path]:
        """A folder of the shaders that are planned for these kinds of GPU."""
        installing.system_packages("mesa-vulkan-drivers", "libvulkan1")
        with tempfile.TemporaryDirectory() as folder:
            options = ["-k", self.pattern, *([] if self.quick else ["--every-dtype"])]
            for profile in profiles:
                self.step([sys.executable, "-m", "platforms.corpus", profile, folder, *options], {})
            yield Path(folder)


def tint(run: Run) -> None:
    """Every shader without 64-bit types through Chromium's compiler, within the threads that Metal always allows."""
    with run.shaders("apple", *([] if run.quick else ["least", "software"])) as folder:
        run.step(["node", HERE / "tint.mjs", installing.dawn(), folder], {"PATH": installing.node_path()})


def amd(run: Run) -> None:
    """Every shader, as planned for a Radeon, through AMD's compiler. Nothing is computed."""
    driver = installing.vulkan_driver(installing.amd_compiler(), "icd.json")
    with run.shaders("radeon") as folder:
        run.step([sys.executable, "-m", "platforms.compile_all", folder], driver | {"RADV_FORCE_FAMILY": "navi21"})


def directx(run: Run) -> None:
    """Windows Python over DirectX 12, with Microsoft's FXC."""
    with wine.windows() as (python, environment):
        run.compute(python, environment | {"GREED_DXC": "off"}, "D3D12")


def windows_vulkan(run: Run) -> None:
    """Windows Python over Vulkan."""
    with wine.windows() as (python, environment):
        run.compute(python, environment, "Vulkan")


def swiftshader(run: Run) -> None:
    """Google's software Vulkan, which has no 64-bit types."""
    driver = installing.vulkan_driver(installing.swiftshader(), "vk_swiftshader_icd.json")
    run.compute([sys.executable], driver, "SwiftShader")


def mesa_26(run: Run) -> None:
    """A recent Mesa's software Vulkan, which flushes float64 subnormals."""
    run.compute([sys.executable], installing.mesa_26_driver(), "Vulkan")


TARGETS: dict[str, Callable[[Run], None]] = {
    target.__name__.replace("_", "-"): target for target in (tint, amd, directx, windows_vulkan, swiftshader, mesa_26)
}
QUICK_TARGETS = ["tint", "amd", "directx"]
