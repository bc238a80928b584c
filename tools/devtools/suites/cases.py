"""Scripts with expected files beside them."""

import re

from devtools.paths import ROOT
from devtools.suites.subject import built, run_tests
from devtools.suites.tally import Tally, fail

# Folders of test/ whose scripts another command runs.
NOT_CASES = {"bench", "programs"}
TIMEOUT_SECONDS = 120


def run_cases(config: str) -> Tally:
    folders = sorted(
        path.relative_to(ROOT)
        for path in (ROOT / "test").iterdir()
        if path.is_dir() and path.name not in NOT_CASES
    )
    command = [built(config), "--conform", f"--timeout={TIMEOUT_SECONDS}"]
    run = run_tests([*map(str, command), *folders], {"GYRE_CHECK_LEAKS": "1"})
    summary = re.search(r"^(\d+) passed, (\d+) failed\n\Z", run.stdout, re.MULTILINE)
    if summary is None:
        return fail("gyre --conform", run.stdout)
    passed, failed = map(int, summary.groups())
    if run.returncode == 0:
        return Tally(passed)
    return fail("gyre --conform", run.stdout[: summary.start()], passed=passed, failed=failed)
