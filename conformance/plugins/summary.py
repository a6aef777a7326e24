"""Counts outcomes and `host_ops`, and sorts failures into the known and the unlisted.

Workers attach what they measure to each report, so the totals cover all of them.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Generator

import pytest

import greed_array as xp

from ..causes import load_causes

# These two alone may compute on the host under placement="gpu".
MAY_USE_HOST = re.compile(r"(?<![a-z])eig(vals)?(?![a-z])")
_NAMES_SHOWN = 20


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--suite", help="whose list of known failures to apply")


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(Summary(config))


def _describe(error: BaseException) -> str:
    if isinstance(error, BaseExceptionGroup):
        return " | ".join(map(_describe, error.exceptions))
    return f"{type(error).__name__}: {' '.join(str(error).split())}"


class Summary:
    def __init__(self, config: pytest.Config) -> None:
        self._causes = load_causes(config.getoption("suite"))
        # The other suites also hand our arrays to NumPy's own functions.
        self._must_stay_on_gpu = (
            config.getoption("suite") == "standard"
            and os.environ["GREED_PLACEMENT"] == "gpu"
            and os.environ["GREED_DEVICE"] != "cpu"
        )
        self._host_ops_reported = 0
        self._outcomes: Counter[str] = Counter()
        self._known: Counter[str] = Counter()
        self._unlisted: defaultdict[str, list[str]] = defaultdict(list)
        self._host_ops: Counter[str] = Counter()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        total = xp.counters().host_ops
        vars(report).update(host_ops=total - self._host_ops_reported)
        self._host_ops_reported = total
        if report.failed and call.excinfo:
            error = _describe(call.excinfo.value)
            vars(report).update(error=error)
            if cause := next((each for each in self._causes if each.explains(item.nodeid, error)), None):
                vars(report).update(outcome="skipped", wasxfail=cause.title, cause=cause.title)
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        extra = vars(report)
        self._host_ops[report.nodeid] += extra.get("host_ops", 0)
        if "cause" in extra:
            self._known[extra["cause"]] += 1
        elif report.failed:
            self._unlisted[extra.get("error", report.longreprtext)[:160]].append(report.nodeid)
        elif report.skipped or "wasxfail" in extra:
            self._outcomes["xfail" if "wasxfail" in extra else "skipped"] += 1
        elif report.when == "call":
            self._outcomes["passed"] += 1

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        write = terminalreporter.write_line
        terminalreporter.section("conformance")
        for error, tests in sorted(self._unlisted.items(), key=lambda entry: -len(entry[1])):
            write(f"UNLISTED, {len(tests)} tests: {error}")
            for test in sorted(tests)[:_NAMES_SHOWN]:
                write(f"    {test}")
        for title, count in self._known.most_common():
            write(f"known, {count} tests: {title}")
        device = xp.__array_namespace_info__().default_device()
        write(f"adapter: {device} ({device.description}), placement: {os.environ['GREED_PLACEMENT']}")
        write(f"host_ops: {self._host_ops.total()}")
        if self._must_stay_on_gpu:
            for test, count in (+self._host_ops).most_common():
                write(f"    {count} in {test}{'' if MAY_USE_HOST.search(test) else ' (NOT ALLOWED)'}")
        write(
            f"passed: {self._outcomes['passed']}, known failures: {self._known.total()}, "
            f"unlisted failures: {sum(map(len, self._unlisted.values()))}, "
            f"skipped by the suite: {self._outcomes['skipped']}, marked xfail by it: {self._outcomes['xfail']}"
        )

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._must_stay_on_gpu and not all(map(MAY_USE_HOST.search, +self._host_ops)):
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
