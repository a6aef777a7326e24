"""Times randomly drawn operations, shapes, axes, layouts and dtypes, and prints the worst beside the faster peer."""

import sys
from functools import partial

from ..harness import report, session
from .operations import drawn_cases


def main() -> bool:
    parser = session.command_line("benchmarks.sweep", __doc__, seconds=0.008, limit=30)
    parser.add_argument("--seed", type=int, default=0, help="tune on some seeds, and report on a new one")
    parser.add_argument("--count", type=int, default=300, help="the cases to draw, of which -k keeps some")
    parser.add_argument("--elements", type=float, nargs=2, default=(1e6, 3e7), metavar=("FEWEST", "MOST"))
    parser.add_argument("--worst", type=int, default=40, help="the cases to print")
    parser.add_argument("--fused", action="store_true", help="draw sizes for the fused programs instead")
    options = parser.parse_args()
    suite = partial(drawn_cases, options.seed, options.count, options.elements, options.k, options.fused)
    found = session.compare(suite, options)
    ranked = sorted(found, key=lambda each: each.ratio("queued") or float("inf"))
    print(report.page(found, report.details(ranked[: options.worst]), report.summary(found, "queued")))
    return any(each.fault for each in found)


sys.exit(main())
