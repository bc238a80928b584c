"""Short runs of tools/survive."""

from devtools.suites.subject import built
from devtools.suites.tally import Tally, fail
from devtools.survive.calls import Plan, run_calls
from devtools.survive.threads import run_threads

ROUNDS = 10


def run_calls_suite() -> Tally:
    """An area is one test. It has reported its own findings."""
    tally = Tally()
    for area, outcome in run_calls(Plan(built("asan"), seed=1, calls=1)).items():
        tally += fail(area, f"{outcome.findings} findings") if outcome.findings else Tally(passed=1)
    return tally


def run_threads_suite() -> Tally:
    return run_threads(built("tsan"), ROUNDS)
