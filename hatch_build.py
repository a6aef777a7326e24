"""Compiles the modules on the path of every operation, from their Python source. The package works without that.

A wheel is compiled if there is a C compiler. GREED_COMPILE=0 declines, and GREED_COMPILE=1 insists. Run as a script,
this compiles a checkout in place, where the compiled modules then hide any edit to their source.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

MODULES = {
    "_core": [
        "c_api",
        "counters",
        "settings",
        "locking",
        "signature",
        "values",
        "deferred",
        "dtypes",
        "elementwise",
        "memory",
        "placement",
    ],
    "_host": ["elementwise", "reductions", "support"],
    "_gpu": ["primitive", "residence", "executor"],
    "_gpu.codegen": ["expression"],
    "_gpu.schedule": ["graph", "costs", "inlining", "updates", "backlog", "scheduler"],
    "_gpu.kernels": [
        "map",
        "matmul",
        "reduce",
        "script",
        "addresses",
        "compress",
        "indexing",
        "scatter",
        "scan",
        "search",
        "tally",
    ],
    "_gpu.runtime": ["courier", "index_faults", "kernel", "native", "pool", "runtime", "stream", "transfers"],
    "_ops": ["operators", "reducing", "products", "joining", "statistics", "indexing", "positions", "selecting"],
    "_standard": ["indexing"],
    "_array": ["array", "ufunc"],
}


def _source(module: str) -> str:
    """A few modules do what Python cannot, and are written in Cython."""
    path = Path(module.replace(".", "/") + ".pyx")
    return str(path if path.exists() else path.with_suffix(".py"))


def compile_in_place() -> None:
    from Cython.Build import cythonize
    from setuptools import Distribution, Extension

    # The code is mostly calls to Python, so more optimisation would only double the wait.
    flags = [] if os.name == "nt" else ["-O1", "-g0", "-w"]
    names = [f"greed_array.{package}.{name}" for package, members in MODULES.items() for name in members]
    extensions = [Extension(name, [_source(name)], extra_compile_args=flags) for name in names]
    # The annotations are for mypy. C types are in the .pxd files.
    directives = {"language_level": 3, "annotation_typing": False, "auto_pickle": False}
    jobs = os.cpu_count() or 1
    modules = cythonize(extensions, build_dir="build", compiler_directives=directives, nthreads=jobs, quiet=True)
    arguments = ["-q", "build_ext", "--inplace", f"--parallel={jobs}"]
    distribution = Distribution({"ext_modules": modules, "packages": [], "script_args": arguments})
    distribution.parse_command_line()
    distribution.run_commands()


def get_build_hook() -> type:
    from hatchling.builders.hooks.plugin.interface import BuildHookInterface

    class CompilingHook(BuildHookInterface):
        def initialize(self, version: str, build_data: dict[str, Any]) -> None:
            self._scratch = tempfile.TemporaryDirectory()
            wish, scratch = os.environ.get("GREED_COMPILE"), Path(self._scratch.name)
            if wish == "0" or version == "editable":
                return
            shutil.copytree(Path(self.root, "greed_array"), scratch / "greed_array")
            # The modules share C types, so it is all of them or none.
            if subprocess.run([sys.executable, __file__], cwd=scratch, check=wish == "1").returncode:
                self.app.display_warning("greed_array could not be compiled, so it is installed as plain Python")
                return
            built = [path for suffix in ("so", "pyd") for path in scratch.glob(f"greed_array/**/*.{suffix}")]
            build_data["force_include"] |= {str(path): path.relative_to(scratch).as_posix() for path in built}
            build_data.update(pure_python=False, infer_tag=True)

        def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
            self._scratch.cleanup()

    return CompilingHook


if __name__ == "__main__":
    compile_in_place()
