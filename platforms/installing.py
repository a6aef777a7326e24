"""Installs the drivers, compilers and Windows Python that the targets need, each once, through package managers."""

import asyncio
import inspect
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import cache, wraps
from importlib.metadata import version
from pathlib import Path

import platformdirs

HERE = Path(__file__).parent
ROOT = HERE.parent
HOME = platformdirs.user_cache_path("greed_array") / "platforms"


class SetupError(Exception):
    """A target cannot run here. That counts as its failure."""


def run(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise SetupError(f"`{' '.join(map(str, command))}` failed:\n{(done.stdout + done.stderr)[-2000:]}")
    return done.stdout


def installed(install: Callable[[Path], None]) -> Callable[[], Path]:
    """Makes a function that returns a folder of HOME, which `install` has filled. Delete HOME to start afresh."""

    @wraps(install)
    def folder() -> Path:
        path, recipe = HOME / install.__name__, f"wgpu {version('wgpu')}\n{inspect.getsource(install)}"
        stamp = path / ".recipe"
        if not stamp.exists() or stamp.read_text("utf-8") != recipe:
            print(f"Installing {install.__name__} in {path}", flush=True)
            shutil.rmtree(path, ignore_errors=True)
            path.mkdir(parents=True)
            install(path)
            stamp.write_text(recipe, "utf-8")
        return path

    return folder


@cache
def _update_package_lists() -> None:
    if os.geteuid() == 0:
        run("apt-get", "update", "-qq")


def system_packages(*names: str) -> None:
    """Makes sure that Debian packages are installed."""
    if not shutil.which("apt-get"):
        raise SetupError(f"this needs Debian or Ubuntu, for the packages {', '.join(names)}")
    states = subprocess.run(["dpkg-query", "-Wf", "${db:Status-Status} ", *names], capture_output=True, text=True)
    if states.stdout.split() == ["installed"] * len(names):
        return
    if os.geteuid() != 0:
        raise SetupError(f"first run: sudo apt-get install --no-install-recommends {' '.join(names)}")
    _update_package_lists()
    quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    run("apt-get", "install", "-y", "-qq", "--no-install-recommends", *names, env=quiet)


def conda_packages(folder: Path, specifications: Sequence[str], platform: str = "linux-64") -> None:
    """Installs from conda-forge with its library, so that no conda need be installed."""
    import rattler

    async def install() -> None:
        system = rattler.VirtualPackage.detect() if platform == "linux-64" else None
        records = await rattler.solve(
            ["conda-forge"], specifications, platforms=[platform, "noarch"], virtual_packages=system
        )
        await rattler.install(records, folder, platform=rattler.Platform(platform), show_progress=False)

    asyncio.run(install())


def windows_wheels(folder: Path, python_version: str, requirements: Sequence[str]) -> None:
    target = ["--platform", "win_amd64", "--python-version", python_version, "--only-binary", ":all:"]
    run(sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target", folder, *target, *requirements)


@installed
def mesa_26(folder: Path) -> None:
    conda_packages(folder, ["mesa-lavapipe=26"])


@installed
def swiftshader(folder: Path) -> None:
    """Debian ships it inside Chromium's files, which are unpacked here and not installed."""
    _update_package_lists()
    run("apt-get", "download", "chromium-common", cwd=folder)
    run("dpkg", "-x", *folder.glob("*.deb"), folder)


@installed
def node(folder: Path) -> None:
    conda_packages(folder, ["nodejs>=20"])


def node_path() -> str:
    """A PATH on which there are `node` and `npm`."""
    return os.environ["PATH"] if shutil.which("npm") else f"{node() / 'bin'}{os.pathsep}{os.environ['PATH']}"


@installed
def dawn(folder: Path) -> None:
    """Chromium's WebGPU. It holds Tint, and its Windows build comes with Microsoft's FXC and DXC."""
    path = {**os.environ, "PATH": node_path()}
    run("npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", "webgpu@0.6", env=path)


@installed
def amd_compiler(folder: Path) -> None:
    system_packages("libvulkan-dev", "gcc", "libc6-dev")
    run("gcc", "-shared", "-fPIC", HERE / "idle_radeon.c", "-o", folder / "idle_radeon.so", "-ldl")
    manifest = '{"file_format_version": "1.0.0", "ICD": {"library_path": "./idle_radeon.so", "api_version": "1.3.0"}}'
    (folder / "icd.json").write_text(manifest)


def vulkan_driver(folder: Path, manifest: str) -> dict[str, str]:
    """The environment in which Vulkan has only the driver of this manifest."""
    system_packages("libvulkan1")
    path = str(next(folder.rglob(manifest)))
    return {"VK_DRIVER_FILES": path, "VK_ICD_FILENAMES": path}


def mesa_26_driver() -> dict[str, str]:
    return vulkan_driver(mesa_26(), "lvp_icd*.json")
