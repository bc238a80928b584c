"""The GoogleTest programs of test/unit."""

import re
from pathlib import Path

from devtools.build import build
from devtools.suites.subject import run_tests
from devtools.suites.tally import Tally, fail

PROGRAMS = ("unit_tests", "rerun_tests")


def run_program(program: Path) -> Tally:
    run = run_tests([program, "--gtest_brief=1", "--gtest_color=no"])
    passed = sum(map(int, re.findall(r"^\[  PASSED  \] (\d+)", run.stdout, re.MULTILINE)))
    if run.returncode == 0 and passed > 0:
        return Tally(passed)
    failed = len(set(re.findall(r"^\[  FAILED  \] (\S+\.\S+)", run.stdout, re.MULTILINE)))
    return fail(program.name, run.stdout, passed=passed, failed=failed)


def run_unit_tests(config: str) -> Tally:
    out = build(config, PROGRAMS, quiet=True)
    return sum((run_program(out / program) for program in PROGRAMS), Tally())
