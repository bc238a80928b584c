"""Short runs of tools/survive."""

from pathlib import Path

from devtools.suites.subject import built, run_tests
from devtools.suites.tally import Tally, fail
from devtools.survive.calls import Plan, run_calls
from devtools.survive.threads import run_threads

ROUNDS = 10
# Without globals as roots, whatever only they point to is a leak.
FORCED_LEAK = {"GYRE_CHECK_LEAKS": "1", "LSAN_OPTIONS": "use_globals=0:symbolize=0"}


def check_leak_is_reported(gyre: Path) -> Tally:
    run = run_tests([gyre, "-e", "process.exit()"], FORCED_LEAK)
    if run.returncode != 0 and "detected memory leaks" in run.stdout:
        return Tally(passed=1)
    return fail("the check for leaks did not report one", run.stdout)


def run_calls_suite() -> Tally:
    """An area is one test. It has reported its own findings."""
    gyre = built("asan")
    tally = check_leak_is_reported(gyre)
    for area, outcome in run_calls(Plan(gyre, seed=1, calls=1)).items():
        tally += fail(area, f"{outcome.findings} findings") if outcome.findings else Tally(passed=1)
    return tally


def run_threads_suite() -> Tally:
    return run_threads(built("tsan"), ROUNDS)
