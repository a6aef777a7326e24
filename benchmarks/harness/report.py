"""Tables, summaries and the chart of a run."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean, median

from .cases import EAGER_PEERS, OURS
from .comparison import PEERS, Comparison
from .libraries import GreedBesideCuda

Comparisons = Sequence[Comparison]

# A case that runs at less than this share of the peer's speed is a cliff.
_CLIFF = 0.3
_TIMED = ("NumPy", *PEERS)
# The lines under the groups: a label, the figure, and whom it is set against.
_OVERALL = [
    ("all, single", "single", PEERS),
    ("all, queued", "queued", PEERS),
    ("all, after a pause", "paused", PEERS),
    ("all, against CuPy and PyTorch", "single", EAGER_PEERS),
    *((f"all, against {library}", "single", (library,)) for library in _TIMED),
    ("alone, against ours beside CUDA", "single", (GreedBesideCuda.name,)),
]


def _short(number: float | None, factor: float = 1, unit: str = "") -> str:
    if number is None:
        return ""
    number *= factor
    return (f"{number:,.0f}" if number >= 100 else f"{number:.3g}" if number >= 1 else f"{number:.2g}") + unit


def _table(header: Sequence[str], lines: Iterable[Sequence[str]], labels: int = 1) -> str:
    """Markdown, less the columns that are empty. The first `labels` columns are words, and the rest numbers."""
    lines = list(lines)
    rule = ["---" if column < labels else "--:" for column in range(len(header))]
    used = [column for column in range(len(header)) if any(line[column] for line in lines)]
    rows = [header, rule, *lines] if lines else []
    return "\n".join(f"| {' | '.join(row[column] for column in used)} |" for row in rows)


def _ratios(comparisons: Comparisons, figure: str = "single", libraries: tuple[str, ...] = PEERS) -> list[float]:
    return [ratio for each in comparisons if each.case.counted and (ratio := each.ratio(figure, libraries))]


def _groups(comparisons: Comparisons) -> dict[str, Comparisons]:
    groups: dict[str, list[Comparison]] = {}
    for each in comparisons:
        if each.case.counted:
            groups.setdefault(each.case.group, []).append(each)
    return {**groups, "all": comparisons}


def summary(comparisons: Comparisons, figure: str = "single") -> str:
    """The means by group for one figure, and then over all cases for the others."""
    sets = {name: _ratios(group, figure) for name, group in _groups(comparisons).items()}
    for label, *how in _OVERALL:
        if (ratios := _ratios(comparisons, *how)) not in sets.values():
            sets[label] = ratios
    lines = [
        [
            label,
            str(len(ratios)),
            *(_short(average(ratios), unit="x") for average in (geometric_mean, median, min)),
            *(str(sum(ratio < bound for ratio in ratios)) for bound in (1, _CLIFF)),
        ]
        for label, ratios in sets.items()
        if ratios
    ]
    title = f"Against the faster peer, {figure} calls"
    return _table([title, "Rows", "Geometric mean", "Median", "Worst", "Rows lost", f"Under {_CLIFF}x"], lines)


def details(comparisons: Comparisons) -> str:
    def line(each: Comparison) -> list[str]:
        return [
            each.case.name,
            each.case.size,
            _short(each.figure(OURS, "single"), 1e3),
            *(_short(each.ratio("single", (library,)), unit="x") for library in _TIMED),
            *(
                cell
                for figure in ("queued", "paused")
                for cell in (_short(each.figure(OURS, figure), 1e3), _short(each.ratio(figure), unit="x"))
            ),
            _short(each.figure(OURS, "first"), 1e3),
            *(_short(each.figure(library, "peak") or None, 1e-6) for library in (OURS, "CuPy")),
        ]

    header = ["Row", "Size", "ms", *_TIMED, "Queued ms", "Queued", "After a pause, ms", "After a pause"]
    lines = [line(each) for each in comparisons if each.case.operations == 1]
    return _table([*header, "First ms", "Peak MB", "CuPy's MB"], lines, labels=2)


def overheads(comparisons: Comparisons) -> str:
    """The cases that time one small operation."""
    libraries = (OURS, *_TIMED)
    lines = [
        [each.case.name, *(_short(each.figure(library, "single"), 1e6) for library in libraries)]
        for each in comparisons
        if each.case.operations > 1
    ]
    return _table(["µs for one operation", *libraries], lines)


def _faults(comparisons: Comparisons) -> str:
    lines = [f"- FAILED {each.case.title}: {each.fault}" for each in comparisons if each.fault]
    for each in comparisons:
        if each.error is None and each.figure(OURS, "answer"):
            lines.append(f"- Unchecked, as no other library has an answer: {each.case.title}")
        failures = {peer: each.records.get(peer, {}).get("failure") for peer in PEERS}
        lines += [f"- {peer} failed on {each.case.title}: {why}" for peer, why in failures.items() if why]
    return "\n".join(lines)


def page(comparisons: Comparisons, *tables: str) -> str:
    """The tables, between what was run and what went wrong."""
    devices = {record["device"] for each in comparisons for record in each.records.values() if "device" in record}
    firsts = [seconds for each in comparisons if (seconds := each.figure(OURS, "first"))]
    cold = f"With empty caches, our {len(firsts)} first calls took {sum(firsts):.1f} s in all." if firsts else ""
    return "\n\n".join(filter(None, ["; ".join(sorted(devices)), *tables, cold, _faults(comparisons)]))


def chart(comparisons: Comparisons, path: Path) -> None:
    """Each row's speed beside the faster peer's, or beside NumPy's if no peer ran."""
    from matplotlib.figure import Figure

    rival, libraries = ("the faster peer", PEERS) if _ratios(comparisons) else ("NumPy", ("NumPy",))
    groups = _groups(comparisons)
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    for place, group in enumerate(groups.values()):
        if ratios := _ratios(group, "single", libraries):
            mean = geometric_mean(ratios)
            axes.barh(place, mean - 1, left=1, height=0.6, color="#2a7f62" if mean >= 1 else "#b5533c", alpha=0.55)
            axes.plot(ratios, [place] * len(ratios), "o", color="#222222", markersize=3)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.axvline(1, color="#222222", linewidth=0.8)
    axes.set_yticks(range(len(groups)), list(groups))
    axes.invert_yaxis()
    title = comparisons[0].records[OURS].get("device", OURS)
    axes.set(title=title, xlabel=f"Speed relative to {rival} (dots: rows; bars: geometric means)")
    figure.savefig(path, dpi=110)
