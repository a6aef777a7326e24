"""The platforms, and what is run on each."""

import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from conformance import suites

from . import installing, wine
from .installing import HERE, ROOT, SetupError

_STEP_SECONDS = 2 * 3600
_SHADERS = ROOT / "shaders"
# The tests that run kernels. `cross_section.py` takes one from each file.
_TESTS = [
    *("tests/_standard", "tests/_extensions", "tests/_array/test_indexing.py"),
    *(f"tests/_gpu/{name}" for name in ("kernels", "schedule", "pieces", "runtime/test_threads.py", "test_probes.py")),
]


@dataclass
class Run:
    """One target's steps. A step that fails does not keep the later ones from running."""

    quick: bool
    pattern: str
    every_dtype: bool
    # A checkout of the standard's suite, to run in place of the self-test and the tests.
    standard: Path | None
    examples: int
    failed: bool = False

    def fail(self, reason: str) -> None:
        self.failed = True
        print(f"FAILED: {reason}", flush=True)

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
            self.fail(f"status {process.returncode} from {' '.join(map(str, command))}")

    def compute(self, python: Sequence[str], environment: Mapping[str, str], adapter: str, tests: str = "") -> None:
        """The self-test, and some of the tests that match `tests`, on the adapter whose description holds `adapter`."""
        environment = {**environment, "GREED_PLACEMENT": "gpu"}
        found = installing.run(*python, "-m", "platforms.find_device", adapter, cwd=ROOT, env=os.environ | environment)
        environment["GREED_DEVICE"] = found.split()[-1]
        if self.standard:
            return self._conform(self.standard, python, environment)
        options = ["-k", self.pattern, *(["--every-dtype"] if self.every_dtype else [])]
        self.step([*python, "-m", "greed_array", "check", *options], environment)
        if not (self.quick or self.pattern):
            plugins = ["-p", "no:cacheprovider", "-p", "platforms.cross_section"]
            self.step([*python, "-m", "pytest", "-v", "--durations=5", *plugins, "-k", tests, *_TESTS], environment)

    def _conform(self, checkout: Path, python: Sequence[str], environment: Mapping[str, str]) -> None:
        """Each file is named as it ends, so that a run that was cut short can go on from there."""
        suite = suites.standard(checkout, self.examples)
        names = [path.name for path in suite.files if re.search(self.pattern, path.name)]
        if not names:
            raise SetupError(f"no test file of the suite matches {self.pattern!r}")
        options = ["--device", environment["GREED_DEVICE"], "--examples", str(self.examples), "--derandomize"]
        self.step([*python, "-m", "conformance", "standard", checkout, *options, "-v", "--only", *names], environment)

    @contextmanager
    def shaders(self, *profiles: str) -> Iterator[Path]:
        """A folder of the shaders that are planned for these kinds of GPU."""
        installing.system_packages("mesa-vulkan-drivers", "libvulkan1")
        with tempfile.TemporaryDirectory() as folder:
            options = ["-k", self.pattern, *([] if self.quick else ["--every-dtype"])]
            for profile in profiles:
                self.step([sys.executable, "-m", "platforms.corpus", profile, folder, *options], {})
            yield Path(folder)


def _unreached_kernels(folder: Path) -> list[str]:
    """The files that hold a kernel, that no other includes, and of which the folder has no variant."""
    texts = {path.relative_to(_SHADERS).as_posix(): path.read_text("utf-8") for path in _SHADERS.rglob("*.wgsl")}
    # A profile stands for what the probe finds.
    included = set(re.findall(r'# include "(.+?)"', "".join(texts.values()))) | {"probe.wgsl"}
    kernels = {name for name, text in texts.items() if "\nfn run(" in text} - included
    return sorted(kernels - {path.stem.rpartition("-")[0].replace("-", "/") + ".wgsl" for path in folder.iterdir()})


def tint(run: Run) -> None:
    """Every shader without 64-bit types through Chromium's compiler, within the threads that Metal always allows."""
    with run.shaders("apple", *([] if run.quick else ["least", "software"])) as folder:
        run.step(["node", HERE / "tint.mjs", installing.dawn(), folder], {"PATH": installing.node_path()})
        if not (run.quick or run.pattern) and (unreached := _unreached_kernels(folder)):
            run.fail(f"no check of the self-test reaches {', '.join(unreached)}")


def amd(run: Run) -> None:
    """Every shader, as planned for a Radeon, through AMD's compiler. Nothing is computed."""
    driver = installing.vulkan_driver(installing.amd_compiler(), "icd.json")
    with run.shaders("radeon") as folder:
        run.step([sys.executable, "-m", "platforms.compile_all", folder], driver | {"RADV_FORCE_FAMILY": "navi21"})


def directx(run: Run) -> None:
    """Windows Python over DirectX 12, with Microsoft's FXC. Tests named for float64 take it too long to compile."""
    with wine.windows() as (python, environment):
        run.compute(python, environment | {"GREED_DXC": "off"}, "D3D12", "not float64 and not complex128")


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
COMPILERS = {"tint", "amd"}
