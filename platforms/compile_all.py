"""Compiles a folder of saved shaders on an adapter, and names those that it refuses or is slow over.

python -m platforms.compile_all FOLDER
"""

import json
import sys
import time
from pathlib import Path

from greed_array import KernelCompileError
from greed_array._gpu.runtime.adapters import find_adapters
from greed_array._gpu.runtime.native import Connection

_SLOW_SECONDS = 5


def main(folder: str) -> bool:
    adapter = find_adapters()[0]
    connection = Connection(adapter, on_loss=lambda: None)
    paths, refused = sorted(Path(folder).glob("*.wgsl")), 0
    for path in paths:
        header, source = path.read_text("utf-8").split("\n", 1)
        shader = json.loads(header.removeprefix("//"))
        start = time.process_time()
        try:
            connection.create_pipeline(source, tuple(shader["writable"]), shader["immediate_bytes"], False)
        except KernelCompileError as error:
            refused += 1
            print(f"REFUSED {path.name} ({shader['label']}): {' '.join(str(error).split())[-500:]}", flush=True)
        if (seconds := time.process_time() - start) > _SLOW_SECONDS:
            print(f"{seconds:.0f} s for {path.name} ({shader['label']})", flush=True)
    print(f"{adapter} compiled {len(paths) - refused} of {len(paths)} shaders.")
    return bool(refused) or not paths


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
