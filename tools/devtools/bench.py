"""Times gyre beside the makers' builds of Node, Deno and Bun, and prints Markdown tables."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from devtools.benchmarks.goals import GOALS, TABLE
from devtools.benchmarks.report import print_notes
from devtools.benchmarks.row import Group, load_rows
from devtools.benchmarks.runtimes import PEERS, find_runtimes
from devtools.benchmarks.sampling import Sampler
from devtools.benchmarks.serving import LOADS, Load, compare_servers
from devtools.benchmarks.variants import Variant, derive_variants
from devtools.build import build
from devtools.shell import run_tool


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/bench", description=__doc__)
    parser.add_argument("filters", nargs="*", metavar="FILTER", help="only rows with this in name")
    parser.add_argument("--list", action="store_true", help="print the rows' names and stop")
    parser.add_argument("--goal", choices=GOALS, help="run the rows of one goal, and judge them")
    parser.add_argument("--runs", type=int, metavar="N", help="timed runs of each row")
    parser.add_argument("--scale", type=int, default=1, metavar="N", help="multiply each size")
    parser.add_argument(
        "--peers",
        type=lambda text: [name for name in text.split(",") if name],
        metavar="LIST",
        help=f"some of {','.join(PEERS)}",
    )
    parser.add_argument("--baseline", type=Path, metavar="GYRE", help="another build to compare")
    parser.add_argument("--wrk", action="store_true", help="load HTTP servers with wrk instead")
    options = parser.parse_args()
    options.goal = GOALS.get(options.goal, TABLE)
    options.runs = options.goal.runs if options.runs is None else options.runs
    options.peers = options.goal.peers if options.peers is None else options.peers
    if min(options.runs, options.scale) < 1:
        parser.error("--runs and --scale must be at least 1")
    if unknown := set(options.peers) - set(PEERS):
        parser.error(f"there is no peer {unknown.pop()}; choose from {', '.join(PEERS)}")
    if options.baseline and not options.baseline.is_file():
        parser.error(f"there is no file {options.baseline}")
    return options


T = TypeVar("T", Variant, Load)


def choose(rows: Sequence[T], options: argparse.Namespace) -> list[T]:
    """The rows that the filters name. With --list, prints those and exits."""
    filters = [text.lower() for text in options.filters] or [""]
    chosen = [row for row in rows if any(text in row.name.lower() for text in filters)]
    if not chosen:
        sys.exit("tools/bench: no row matches; see --list")
    if options.list:
        print(*(row.name for row in chosen), sep="\n")
        sys.exit()
    return chosen


def main_with_wrk(options: argparse.Namespace) -> None:
    loads = choose(LOADS, options)
    if shutil.which("wrk") is None:
        print("tools/bench: skipped, since --wrk needs the program wrk (Debian: apt install wrk)")
        return
    out = build("release", ["gyre"], quiet=True)
    runtimes = find_runtimes(out / "gyre", options.baseline, options.peers)
    sys.exit(0 if compare_servers(loads, runtimes, options.runs) else 1)


def main() -> None:
    options = parse_options()
    if options.wrk:
        main_with_wrk(options)
        return

    variants = [variant for row in load_rows() for variant in derive_variants(row)]
    chosen = choose([*filter(options.goal.includes, variants)], options)
    out = build("release", ["gyre", "measure"], quiet=True)
    runtimes = find_runtimes(out / "gyre", options.baseline, options.peers)
    with tempfile.TemporaryDirectory(prefix="gyre-bench-") as caches:
        sampler = Sampler(runtimes, options.runs, out / "measure", Path(caches))
        # This also brings each runtime into memory.
        empty = next(variant for variant in variants if variant.group is Group.START_UP)
        [start_up] = replace(sampler, runs=1).measure(empty)
        scaled = [replace(variant, scale=options.scale) for variant in chosen]
        lines = options.goal.run(scaled, sampler, start_up)
    print_notes(lines, sampler)
    sys.exit(1 if any(line.series["gyre"].problem for line in lines) else 0)


if __name__ == "__main__":
    run_tool(main)
