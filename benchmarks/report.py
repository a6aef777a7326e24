"""The table, the summary and the chart of a run."""

from statistics import geometric_mean, median

OURS = "greed_array"
RIVALS = ("CuPy", "PyTorch")
HEADER = (
    "| Row | Size | ms | NumPy | CuPy | PyTorch | Queued ms | First ms | Peak MB | CuPy's MB |\n"
    "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|"
)


def ratio(result, *others):
    """The fastest of the `others`' time over ours: above 1, we are faster."""
    times = [result["figures"][name]["single"] for name in others if name in result["figures"]]
    return min(times) / result["figures"][OURS]["single"] if times else None


def _short(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}" if number >= 1 else f"{number:.2g}"


def line(result):
    figures = result["figures"]
    ours = figures[OURS]
    ratios = [ratio(result, name) for name in ("NumPy", *RIVALS)]
    cells = [
        result["name"] + ("" if result["correct"] else f" **WRONG** ({result['error']:.1e})"),
        result["size"],
        _short(1e3 * ours["single"]),
        *("" if each is None else f"{_short(each)}x" for each in ratios),
        _short(1e3 * ours["throughput"]),
        f"{1e3 * ours['first']:,.0f}",
        *(f"{figures[name]['peak'] / 1e6:,.0f}" if name in figures else "" for name in (OURS, "CuPy")),
    ]
    return f"| {' | '.join(cells)} |"


def _groups(results):
    groups = {}
    for result in results:
        if result["group"] != "emulation":
            groups.setdefault(result["group"], []).append(result)
    return {**groups, "all": [result for group in groups.values() for result in group]}


def _mean(results, *others, average=geometric_mean):
    ratios = [each for result in results if (each := ratio(result, *others))]
    return average(ratios) if ratios else None


def summary(results):
    lines = ["| Geometric mean | Rows | NumPy | CuPy | Faster of CuPy and PyTorch |", "|---|--:|--:|--:|--:|"]
    groups = _groups(results)
    averages = [(name, group, geometric_mean) for name, group in groups.items()]
    for name, group, average in [*averages, ("all, median", groups["all"], median)]:
        means = [_mean(group, *others, average=average) for others in (["NumPy"], ["CuPy"], RIVALS)]
        lines.append(f"| {name} | {len(group)} | {' | '.join('' if m is None else f'{_short(m)}x' for m in means)} |")
    return "\n".join(lines)


def chart(results, title, path):
    """Each row's speed beside CuPy's, or beside NumPy's if CuPy did not run."""
    from matplotlib.figure import Figure

    rival = "CuPy" if _mean(results, "CuPy") else "NumPy"
    groups = _groups(results)
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    for place, group in enumerate(groups.values()):
        ratios = [each for result in group if (each := ratio(result, rival))]
        if ratios:
            mean = geometric_mean(ratios)
            axes.barh(place, mean - 1, left=1, height=0.6, color="#2a7f62" if mean >= 1 else "#b5533c", alpha=0.55)
            axes.plot(ratios, [place] * len(ratios), "o", color="#222222", markersize=3)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.axvline(1, color="#222222", linewidth=0.8)
    axes.set_yticks(range(len(groups)), list(groups))
    axes.invert_yaxis()
    axes.set(title=title, xlabel=f"Speed relative to {rival} (dots: rows; bars: geometric means)")
    figure.savefig(path, dpi=110)
