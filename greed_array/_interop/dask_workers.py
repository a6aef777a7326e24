"""Shares a cluster's adapters out among its workers."""

import importlib
import os
import zlib
from collections import Counter
from typing import Any

from distributed import WorkerPlugin

from .._core.device import Device
from .._extensions.control.steering import config
from .._gpu.runtime.adapters import find_adapters
from .._ops.devices import gpu_devices, resolve_device


def device_for(rank: int) -> Device:
    """The device of the worker that comes at `rank` on this machine."""
    default = resolve_device(None)
    if not default._has_gpu:
        return default
    # One card shows up once for each back end, and a software adapter is no peer of a real one.
    kinds = [(adapter.backend, adapter.is_hardware) for adapter in find_adapters()]
    own = kinds[gpu_devices().index(default)]
    peers = [device for device, kind in zip(gpu_devices(), kinds) if kind == own]
    return peers[rank % len(peers)]


class AdapterPlugin(WorkerPlugin):  # type: ignore[misc]
    """Runs in every worker, also in one that joins or restarts later. A restarted worker keeps its name."""

    name = "greed_array-adapters"

    def __init__(self, ranks: dict[Any, int], settings: dict[str, Any]) -> None:
        self.ranks = ranks
        self.settings = settings

    def setup(self, worker: Any) -> None:
        # Makes our arrays valid chunks in this process too.
        importlib.import_module("greed_array.dask")
        name = worker.name
        rank = self.ranks.get(name, name if isinstance(name, int) else zlib.crc32(str(name).encode()))
        config(**self.settings)
        config(device=device_for(rank).name)


def _identity(dask_worker: Any) -> tuple[Any, str, int]:
    return dask_worker.name, dask_worker.ip, os.getpid()


def _device_name() -> str:
    return resolve_device(None).name


def assign_adapters(client: Any, /, **settings: Any) -> dict[str, str]:
    """Makes a different adapter the default device of each worker on a machine, and returns them by address.

    `client` is a `distributed.Client`. Workers beyond the number of adapters share them in turn. `settings` are
    passed to `config` in every worker first. Call this before any array is made on the cluster.
    """
    with config(**{name: value for name, value in settings.items() if name != "device"}):
        workers = client.run(_identity)
    processes = [(host, pid) for _, host, pid in workers.values()]
    if len(set(processes)) < len(processes):
        raise ValueError("the default device is set for a whole process, so start the cluster with processes=True")
    seen: Counter[str] = Counter()
    ranks = {}
    for name, host, _ in sorted(workers.values(), key=lambda worker: (len(str(worker[0])), str(worker[0]))):
        ranks[name] = seen[host]
        seen[host] += 1
    client.register_plugin(AdapterPlugin(ranks, settings))
    return dict(client.run(_device_name))
