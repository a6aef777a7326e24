"""Times the same programs on greed_array and on CuPy, PyTorch and JAX where installed, and checks the answers."""

import sys
from functools import partial
from pathlib import Path

from . import rows
from .harness import report, session


def main() -> bool:
    parser = session.command_line("benchmarks", __doc__, seconds=0.02, limit=60)
    parser.add_argument("--out", type=Path, help="a folder for table.md and chart.png")
    options = parser.parse_args()
    found = session.compare(partial(rows.matching, options.k), options)
    page = report.page(found, report.summary(found), report.overheads(found), report.details(found))
    print(page)
    if options.out and found:
        options.out.mkdir(parents=True, exist_ok=True)
        (options.out / "table.md").write_text(f"{page}\n", "utf-8")
        report.chart(found, options.out / "chart.png")
    return any(each.fault for each in found)


sys.exit(main())
