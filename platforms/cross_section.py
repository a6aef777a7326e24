"""A pytest plugin that keeps one test of each file, so that a slow platform still meets every family of kernels."""

from collections import defaultdict
from pathlib import Path
from zlib import crc32

import pytest

# These are about what differs between platforms, so all of them run.
_WHOLE_FILES = {"test_pitfalls.py", "test_probes.py", "test_threads.py"}


def _is_for_the_host(item: pytest.Item) -> bool:
    return hasattr(item, "callspec") and item.callspec.params.get("each_executor") == "cpu"


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    files: defaultdict[Path, list[pytest.Item]] = defaultdict(list)
    for item in items:
        if not _is_for_the_host(item):
            files[item.path].append(item)
    kept = set()
    for path, tests in files.items():
        # By a hash of the name, so that the choice falls anywhere in the file, and a new test seldom changes it.
        tests.sort(key=lambda test: crc32(test.name.encode()))
        kept.update(tests if path.name in _WHOLE_FILES else tests[:1])
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = [item for item in items if item in kept]
