"""Times gyre beside the makers' builds of Node, Deno and Bun, and prints Markdown tables."""

import argparse
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from devtools.benchmarks.report import print_report
from devtools.benchmarks.row import Row, load_rows
from devtools.benchmarks.runtimes import PEERS, find_runtimes
from devtools.benchmarks.sampling import measure_row
from devtools.benchmarks.serving import LOADS, Load, compare_servers
from devtools.build import build
from devtools.shell import run_tool


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/bench", description=__doc__)
    parser.add_argument("filters", nargs="*", metavar="FILTER", help="only rows with this in name")
    parser.add_argument("--list", action="store_true", help="print the rows' names and stop")
    parser.add_argument("--runs", type=int, default=7, help="timed runs of each (default: 7)")
    parser.add_argument(
        "--peers",
        type=lambda text: [name for name in text.split(",") if name],
        default=list(PEERS),
        metavar="LIST",
        help=f"some of {','.join(PEERS)} (default: all)",
    )
    parser.add_argument("--baseline", type=Path, metavar="GYRE", help="another build to compare")
    parser.add_argument("--wrk", action="store_true", help="load HTTP servers with wrk instead")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if unknown := set(options.peers) - set(PEERS):
        parser.error(f"there is no peer {unknown.pop()}; choose from {', '.join(PEERS)}")
    if options.baseline and not options.baseline.is_file():
        parser.error(f"there is no file {options.baseline}")
    return options


T = TypeVar("T", Row, Load)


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

    rows = choose(load_rows(), options)
    out = build("release", ["gyre", "measure"], quiet=True)
    runtimes = find_runtimes(out / "gyre", options.baseline, options.peers)
    lines = []
    for number, row in enumerate(rows, 1):
        print(f"[{number}/{len(rows)}] {row.name}", file=sys.stderr)
        lines += measure_row(row, runtimes, options.runs, out / "measure")
    print_report(lines, runtimes, options.runs)
    sys.exit(1 if any(line.series["gyre"].problem for line in lines) else 0)


if __name__ == "__main__":
    run_tool(main)
