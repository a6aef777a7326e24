"""Saves the shaders that the self-test's programs would compile on a kind of GPU. Most are not run.

python -m platforms.corpus PROFILE FOLDER [--every-dtype] [-k PATTERN]
"""

import argparse
import hashlib
import json
import re
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest import mock

import greed_array as xp
from greed_array._command_line import self_test
from greed_array._command_line.checks import Check
from greed_array._gpu.codegen.builder import Builder
from greed_array._gpu.codegen.traits import Traits
from greed_array._gpu.probes import Probes
from greed_array._gpu.runtime.kernel import Shader

_PLAIN = Traits(
    native_int64=False,
    native_float64=False,
    subgroups=False,
    fused_fma=True,
    special_values=True,
    immediate_bytes=0,
    storage_buffers=8,
    workgroup_bytes=16384,
    workgroup_size=256,
    is_hardware=True,
    through_hlsl=False,
)
_ROOMY = replace(_PLAIN, immediate_bytes=128, storage_buffers=16, workgroup_bytes=32768, workgroup_size=1024)
PROFILES = {
    # WebGPU's least, with every safe path taken.
    "least": replace(_PLAIN, fused_fma=False, special_values=False),
    "software": replace(_PLAIN, is_hardware=False),
    # As Metal is, less what Tint lacks.
    "apple": replace(_PLAIN, subgroups=True),
    "fxc": replace(_ROOMY, through_hlsl=True),
    "dxc": replace(_ROOMY, through_hlsl=True, native_int64=True, subgroups=True),
    "radeon": replace(_ROOMY, native_int64=True, native_float64=True, subgroups=True),
}
# These checks choose their later kernels by values that they read back, so their kernels really run.
_READS_BACK = re.compile("mask|unique|^bins|label|sparse")
_DOES_NOTHING = "@compute @workgroup_size(1) fn main() {}"


def save(folder: Path, template: str, shader: Shader, writable: tuple[bool, ...]) -> None:
    """The first line is a comment that says how the shader is bound."""
    source = shader.source(writable)
    immediate_bytes = shader.packer.size if shader.uses_immediates else 0
    header = json.dumps({"label": shader.label, "writable": writable, "immediate_bytes": immediate_bytes})
    name = f"{template.replace('/', '-')}-{hashlib.sha256(source.encode()).hexdigest()[:8]}"
    (folder / f"{name}.wgsl").write_text(f"// {header}\n{source}", "utf-8")


def collect(traits: Traits, folder: Path, pattern: str, every_dtype: bool) -> None:
    build = Builder.build

    def run(checks: list[tuple[str, Check, str]], idle: bool) -> None:
        def build_and_save(builder: Builder, template: str, *arguments: Any) -> Shader:
            shader = build(builder, template, *arguments)

            def source(writable: tuple[bool, ...]) -> str:
                save(folder, template, shader, writable)
                return _DOES_NOTHING if idle else shader.source(writable)

            return replace(shader, source=source)

        # What idle kernels leave may be taken for a singular matrix or a bad index.
        expected = (xp.linalg.LinAlgError, IndexError) if idle else ()
        for _, check, dtype in checks:
            with mock.patch.object(Builder, "build", build_and_save), suppress(*expected):
                self_test.results(xp, check, dtype, xp.empty(0, device="webgpu").device)
            xp.empty_cache()

    chosen = list(self_test.chosen_checks(pattern, every_dtype))
    with mock.patch.object(Probes, "traits", lambda _: traits), warnings.catch_warnings(action="ignore"):
        # Kernels are kept once built, so the real ones come first.
        run([each for each in chosen if _READS_BACK.search(each[0])], idle=False)
        run([each for each in chosen if not _READS_BACK.search(each[0])], idle=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profile", choices=PROFILES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every-dtype", action="store_true")
    parser.add_argument("-k", default="")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    collect(PROFILES[options.profile], options.folder, options.k, options.every_dtype)


if __name__ == "__main__":
    main()
