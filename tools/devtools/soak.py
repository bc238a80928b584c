"""Runs a steady load of timers, reads, connections and workers, and fails if anything grows."""

import argparse
import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from devtools.paths import ROOT
from devtools.shell import run_tool
from devtools.suites.subject import built

LOAD = ROOT / "test" / "soak" / "load.cjs"
SAMPLES = 60
MEBIBYTE = 1 << 20

# Each level's unit, and how many of them it may rise. Compiled code and the allocators' spare
# pages still settle after the first third.
ALLOWED = {"rss": (MEBIBYTE, 3), "heap": (MEBIBYTE, 0.25), "descriptors": (1, 0), "threads": (1, 0)}


def report_level(name: str, values: Sequence[int]) -> bool:
    """Compares the middle third with the last. The first is for warming up."""
    unit, allowed = ALLOWED[name]
    third = len(values) // 3
    before, after = median(values[third:-third]) / unit, median(values[-third:]) / unit
    is_flat = after - before <= allowed
    label = name if unit == 1 else f"{name} (MiB)"
    print(f"{label:12} {before:8.2f} {after:8.2f}  {'flat' if is_flat else 'GROWS'}")
    return is_flat


def soak(gyre: Path, seconds: int) -> bool:
    command = [str(gyre), "--expose-gc", str(LOAD), str(seconds), str(SAMPLES)]
    run = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    samples = [json.loads(line) for line in run.stdout.splitlines()]
    if run.returncode != 0 or len(samples) != SAMPLES:
        print(f"the load ended with status {run.returncode} after {len(samples)} samples")
        return False
    work = ", ".join(f"{count:,} {kind}" for kind, count in samples[-1]["done"].items())
    print(f"{work}, on {samples[-1]['cpu'] / seconds:.0%} of a core")
    print(f"{'median of':12} {'middle':>8} {'last':>8}  third")
    flat = [report_level(name, [each["levels"][name] for each in samples]) for name in ALLOWED]
    return all(flat)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/soak", description=__doc__)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--gyre", type=Path, help="the binary, in place of this checkout's")
    options = parser.parse_args()
    sys.exit(0 if soak(options.gyre or built("release"), options.seconds) else 1)


if __name__ == "__main__":
    run_tool(main)
