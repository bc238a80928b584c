"""Tries to crash gyre, under the sanitizers."""

import argparse
import sys
from pathlib import Path

from devtools.shell import run_tool
from devtools.suites.subject import built
from devtools.survive.calls import Plan, run_calls
from devtools.survive.threads import run_threads


def add_calls_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("areas", nargs="*", help="modules, such as fs, or globals (default: all)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--calls", type=int, default=12, help="for each entry point")
    parser.add_argument("--only", default="", help="only entry points whose names start so")
    parser.add_argument("--in-worker", action="store_true", help="make the calls in a worker")
    parser.add_argument("--patience", type=float, default=60, help="seconds that make a hang")
    parser.add_argument("--verbose", action="store_true", help="list omissions and restarts")


def calls(options: argparse.Namespace) -> bool:
    """Calls every public function with bad arguments, under ASan, UBSan and LSan."""
    plan = Plan(
        gyre=options.gyre.resolve() if options.gyre else built("asan"),
        seed=options.seed,
        calls=options.calls,
        areas=tuple(options.areas),
        only=options.only,
        in_worker=options.in_worker,
        patience=options.patience,
    )
    outcomes = run_calls(plan).values()
    entries = [name for each in outcomes for name in each.entries]
    omitted = [name for each in outcomes for name in each.omitted]
    restarts = [text for each in outcomes for text in each.restarts]
    findings = sum(each.findings for each in outcomes)
    if options.verbose:
        print("natives found:", *(name for name in entries if ".native." in name))
        print("omitted:", *omitted)
        print(*(f"restart after {text}" for text in restarts), sep="\n")
    made = sum(each.calls for each in outcomes)
    print(
        f"{len(entries)} entry points, {made} calls "
        f"({sum(each.returned for each in outcomes)} returned), "
        f"{len(omitted)} omitted, {len(restarts)} restarts, {findings} findings"
    )
    return made > 0 and not findings


def add_threads_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rounds", type=int, default=10)


def threads(options: argparse.Namespace) -> bool:
    """Stresses the pool, workers and ports, under TSan."""
    tally = run_threads(options.gyre.resolve() if options.gyre else built("tsan"), options.rounds)
    print(f"{tally.passed} passed, {tally.failed} failed")
    return tally.failed == 0


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/survive", description=__doc__)
    commands = parser.add_subparsers(required=True)
    for run, add_options in [(calls, add_calls_options), (threads, add_threads_options)]:
        command = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        add_options(command)
        command.add_argument("--gyre", type=Path, help="a binary, in place of the sanitized build")
        command.set_defaults(run=run)
    options = parser.parse_args()
    sys.exit(0 if options.run(options) else 1)


if __name__ == "__main__":
    run_tool(main)
