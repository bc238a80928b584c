"""Runs test/survive/threads, with pools of several sizes."""

import os
import tempfile
from pathlib import Path

from devtools.paths import ROOT
from devtools.shell import capture
from devtools.suites.subject import ENVIRONMENT
from devtools.suites.tally import Tally, fail

SCRIPTS = ROOT / "test" / "survive" / "threads"
POOL_SIZES = (1, 2, 4, 64)
SECONDS_FOR_EACH_ROUND = 30


def run_script(gyre: Path, name: str, rounds: int, pool_size: int) -> Tally:
    limit = ["timeout", str(rounds * SECONDS_FOR_EACH_ROUND)]
    env = {**ENVIRONMENT, "GYRE_CHECK_LEAKS": "1", "UV_THREADPOOL_SIZE": str(pool_size)}
    with tempfile.TemporaryDirectory(prefix="gyre-survive-") as folder:
        # Made here, since TSan cannot follow the way that gyre starts a child.
        for index in range(pool_size - 1):
            os.mkfifo(f"{folder}/pipe{index}")
        run = capture([*limit, gyre, SCRIPTS / name, str(rounds)], env, Path(folder))
    if run.returncode == 0 and run.stdout == "done\n":
        return Tally(passed=1)
    return fail(f"{name} with a pool of {pool_size}: status {run.returncode}", run.stdout)


def run_threads(gyre: Path, rounds: int) -> Tally:
    """One at a time, so that each has all the cores."""
    runs = [(name, size) for name in ("pool.cjs", "workers.cjs") for size in POOL_SIZES]
    return sum((run_script(gyre, name, rounds, size) for name, size in runs), Tally())
