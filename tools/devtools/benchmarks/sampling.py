"""Runs one row on every runtime in turn, and checks that they agree."""

import hashlib
import random
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from devtools.benchmarks.row import Row
from devtools.benchmarks.runtimes import Runtime, fair_environment


@dataclass
class Series:
    """The runs of one command."""

    command: Sequence[str | Path]
    milliseconds: list[float] = field(default_factory=list)
    mebibytes: list[float] = field(default_factory=list)
    outputs: set[bytes] = field(default_factory=set)  # As digests.
    problem: str = ""


@dataclass(frozen=True)
class Line:
    """A line of the report: a row in one ordering, by the name of each runtime."""

    name: str
    series: dict[str, Series]


def run_once(row: Row, series: Series, folder: Path, measure: Path) -> None:
    with tempfile.NamedTemporaryFile() as report, tempfile.TemporaryFile() as errors:
        output = subprocess.run(
            [measure, report.name, *series.command],
            cwd=folder,
            env=fair_environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            check=True,
        ).stdout
        seconds, kibibytes, code = report.read().split()
        if int(code) != row.exit_code:
            errors.seek(0)
            reason = " ".join(errors.read(300).decode(errors="replace").split())
            series.problem = f"exited with {int(code)}: {reason}"
    series.milliseconds.append(float(seconds) * 1000)
    series.mebibytes.append(int(kibibytes) / 1024)
    series.outputs.add(hashlib.sha256(row.normalize(output)).digest())


def plan_lines(row: Row, runtimes: Sequence[Runtime]) -> list[Line]:
    """The peers have no orderings, so a row's lines share their series."""

    def plan(runtime: Runtime, *options: str) -> Series:
        return Series([runtime.program, *runtime.options, *options, *row.command])

    peers = {runtime.name: plan(runtime) for runtime in runtimes if runtime.is_peer}
    variants: dict[str, list[str]] = {row.name: []}
    if row.both_orderings:
        variants = {f"{row.name} ({name})": [f"--ordering={name}"] for name in ("phase", "node")}
    return [
        Line(name, {own.name: plan(own, *options) for own in runtimes if not own.is_peer} | peers)
        for name, options in variants.items()
    ]


def compare_outputs(line: Line) -> None:
    """The reference is Node if it ran, or else the next peer, the baseline or gyre itself."""
    for series in line.series.values():
        if len(series.outputs) > 1 and not series.problem:
            series.problem = "printed something else from run to run"
    working = {name: series for name, series in line.series.items() if not series.problem}
    trusted = [name for name in ("node", "deno", "bun", "baseline") if name in working]
    for series in working.values():
        if trusted and series.outputs != working[trusted[0]].outputs:
            series.problem = f"printed something else than {trusted[0]}"


def measure_row(row: Row, runtimes: Sequence[Runtime], runs: int, measure: Path) -> list[Line]:
    lines = plan_lines(row, runtimes)
    turns = list({id(one): one for line in lines for one in line.series.values()}.values())
    with tempfile.TemporaryDirectory(prefix="gyre-bench-") as scratch:
        folder = row.prepare(Path(scratch)) or Path(scratch)
        for _ in range(1 + runs * row.run_factor):
            for series in turns:
                if not series.problem:
                    run_once(row, series, folder, measure)
            # So that none always follows the same other.
            random.shuffle(turns)
    for series in turns:
        # The first round only warms the caches.
        del series.milliseconds[0], series.mebibytes[0]
    for line in lines:
        compare_outputs(line)
    return lines
