"""Prints the results as Markdown."""

import os
import re
import statistics
from collections.abc import Callable, Sequence
from pathlib import Path

from devtools.benchmarks.runtimes import Runtime
from devtools.benchmarks.sampling import Line, Series


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """The first row is the heading. All columns but the first hold numbers."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    rule = ["-" * first, *("-" * (width - 1) + ":" for width in widths)]
    for name, *cells in [rows[0], rule, *rows[1:]]:
        print("|", " | ".join([name.ljust(first), *map(str.rjust, cells, widths)]), "|")
    print()


def choose_rivals(runtimes: Sequence[Runtime]) -> dict[str, list[str]]:
    """For each column of ratios, the runtimes whose best figure gyre's is divided by."""
    rivals = {one.name: [one.name] for one in runtimes if one.name in ("baseline", "node")}
    peers = [one.name for one in runtimes if one.is_peer]
    if set(peers) - {"node"}:
        rivals["best peer"] = peers
    return rivals


def print_figures(
    title: str,
    lines: Sequence[Line],
    runtimes: Sequence[Runtime],
    samples: Callable[[Series], list[float]],
) -> None:
    names = [runtime.name for runtime in runtimes]
    rivals = choose_rivals(runtimes)
    ratios: dict[str, list[float]] = {column: [] for column in rivals}
    table = [[title, *names, *(f"gyre / {column}" for column in rivals)]]
    for line in lines:
        medians = {
            name: statistics.median(samples(series))
            for name, series in line.series.items()
            if not series.problem
        }
        cells = [f"{medians[name]:.1f}" if name in medians else "failed" for name in names]
        for column, group in rivals.items():
            best = min((medians[name] for name in group if name in medians), default=None)
            if best and "gyre" in medians:
                ratios[column].append(medians["gyre"] / best)
                cells.append(f"{ratios[column][-1]:.2f}")
            else:
                cells.append("")
        table.append([line.name, *cells])
    if rivals and len(lines) > 1:
        means = [
            f"{statistics.geometric_mean(some):.2f}" if some else "" for some in ratios.values()
        ]
        table.append(["geometric mean", *[""] * len(names), *means])
    print_table(table)


def describe_machine() -> str:
    details = Path("/proc/cpuinfo").read_text(encoding="utf-8")
    model = re.search(r"^model name\s*: (.*)", details, re.MULTILINE)
    return f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else os.uname().machine}"


def print_report(lines: Sequence[Line], runtimes: Sequence[Runtime], runs: int) -> None:
    print_figures("Wall time (ms)", lines, runtimes, lambda series: series.milliseconds)
    print_figures("Peak memory (MiB)", lines, runtimes, lambda series: series.mebibytes)
    print(f"Medians of {runs} or more interleaved runs on {describe_machine()}; lower is better.")
    print(", ".join(f"{runtime.name} {runtime.version()}" for runtime in runtimes) + ".")
    problems = [
        f"- {line.name}: {name} {series.problem}"
        for line in lines
        for name, series in line.series.items()
        if series.problem
    ]
    if problems:
        print("", *problems, sep="\n")
