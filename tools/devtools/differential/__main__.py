"""Runs generated programs: the node ordering against Node, and the phase ordering against a model.

Each fault is shrunk into a case. The exit code is 1 if any disagreement is left unexplained.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from devtools.differential.comparison import Comparison, Trial, Verdict, comparisons
from devtools.differential.generator import generate
from devtools.differential.shrink import shrink
from devtools.paths import ROOT
from devtools.shell import run_tool
from devtools.suites.style import fix_style
from devtools.suites.subject import built

BATCH_SIZE = 250


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/differential", description=__doc__)
    add = parser.add_argument
    add("--programs", type=int, default=500, metavar="N", help="how many (default: 500)")
    add("--seed", type=int, default=0, help="of the first program; the rest count up (default: 0)")
    add("--ordering", choices=["node", "phase"], help="make only this comparison")
    add("--shrink", type=int, default=3, metavar="N", help="shrink the first N faults (default: 3)")
    add(
        "--cases",
        type=Path,
        default=ROOT / "test" / "ordering",
        metavar="FOLDER",
        help="where shrunk faults go (default: test/ordering)",
    )
    add("--gyre", type=Path, metavar="PATH", help="test this binary rather than build one")
    options = parser.parse_args()
    if options.programs < 1:
        parser.error("--programs must be at least 1")
    if options.gyre and not options.gyre.is_file():
        parser.error(f"there is no file {options.gyre}")
    return options


def write_case(comparison: Comparison, trial: Trial, seed: int, folder: Path) -> None:
    ordering = comparison.gyre.ordering
    script = folder.resolve() / f"generated-{ordering}-{seed}{trial.program.suffix}"
    folder.mkdir(parents=True, exist_ok=True)
    script.write_text(trial.program.script(), encoding="utf-8")
    script.with_suffix(f".{ordering}.out").write_text(str(trial.expected), encoding="utf-8")
    if script.is_relative_to(ROOT / "test"):
        fix_style([script])
    print(f"wrote {script}")
    if len(comparison.gyre.explore(trial.program) or ()) != 1:
        print("It has a race too: add its other results to the expected file, as (allowed).")


def compare(comparison: Comparison, options: argparse.Namespace) -> Counter[Verdict]:
    counts: Counter[Verdict] = Counter()
    ordering = comparison.gyre.ordering
    for start in range(0, options.programs, BATCH_SIZE):
        seeds = range(options.seed, options.seed + options.programs)[start : start + BATCH_SIZE]
        judged = comparison.judge([generate(seed) for seed in seeds])
        for seed, (trial, verdict) in zip(seeds, judged, strict=True):
            counts[verdict] += 1
            if verdict is Verdict.UNDECIDED:
                print(f"--- {ordering}, seed {seed}: the search was incomplete\n{trial}")
            elif verdict is Verdict.FAULT and counts[verdict] > options.shrink:
                print(f"--- {ordering}, seed {seed}: a fault\n{trial}")
            elif verdict is Verdict.FAULT:
                smallest = shrink(comparison, trial)
                print(f"--- {ordering}, seed {seed}: a fault, shrunk\n{smallest}")
                write_case(comparison, smallest, seed, options.cases)
        summary = ", ".join(f"{counts[verdict]} {verdict.value}" for verdict in Verdict)
        print(f"{ordering}: {counts.total()} of {options.programs} programs: {summary}", flush=True)
    return counts


def main() -> None:
    options = parse_options()
    gyre = options.gyre.resolve() if options.gyre else built("release")
    counts: Counter[Verdict] = Counter()
    for ordering, comparison in comparisons(gyre).items():
        if options.ordering in (None, ordering):
            counts += compare(comparison, options)
    sys.exit(1 if counts[Verdict.FAULT] or counts[Verdict.UNDECIDED] else 0)


if __name__ == "__main__":
    run_tool(main)
