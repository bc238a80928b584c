"""Runs the checks and tests, and ends with a line `N passed, N failed`."""

import argparse
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from devtools.paths import OUT
from devtools.shell import run_tool
from devtools.suites.registry import DEFAULT_SUITES, SUITES
from devtools.suites.style import fix_style
from devtools.suites.tally import Tally
from devtools.suites.tidy import check_tidy


def parse_options() -> argparse.Namespace:
    listing = [
        f"  {name:<14}{suite.summary}{'' if suite.is_default else ' (only when named)'}"
        for name, suite in SUITES.items()
    ]
    parser = argparse.ArgumentParser(
        prog="tools/test",
        description=__doc__,
        epilog="\n".join(["suites:", *listing]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="run only these")
    parser.add_argument(
        "--fix",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="format these files and folders (default: all), and make the linters' safe fixes",
    )
    parser.add_argument(
        "--tidy", nargs="+", type=Path, metavar="PATH", help="run clang-tidy on just these"
    )
    options = parser.parse_args()
    for name in options.suites:
        if name not in SUITES:
            parser.error(f"there is no suite {name}; choose from {', '.join(SUITES)}")
    for path in (options.fix or []) + (options.tidy or []):
        if not path.exists():
            parser.error(f"there is no file {path}")
    return options


def run_suite(name: str, run: Callable[[], Tally]) -> Tally:
    start = time.monotonic()
    tally = run()
    verdict = "FAIL" if tally.failed else "ok"
    seconds = time.monotonic() - start
    print(f"{verdict:<5}{name:<14}{tally.passed}/{tally.total} in {seconds:.1f} s", flush=True)
    return tally


def main() -> None:
    options = parse_options()
    # Not in the developer's home.
    os.environ["NODE_COMPILE_CACHE"] = str(OUT / "compile_cache")
    runs = {name: SUITES[name].run for name in options.suites}
    if options.fix is not None:
        runs = {"fix": partial(fix_style, [path.resolve() for path in options.fix]), **runs}
    if options.tidy:
        runs["tidy"] = partial(check_tidy, [path.resolve() for path in options.tidy])
    runs = runs or {name: SUITES[name].run for name in DEFAULT_SUITES}

    tally = sum((run_suite(name, run) for name, run in runs.items()), Tally())
    print(f"{tally.passed} passed, {tally.failed} failed")
    sys.exit(1 if tally.failed else 0)


if __name__ == "__main__":
    run_tool(main)
