"""Programs from npm, unmodified, which must print what they print on Node."""

import difflib
import os
import subprocess
import tempfile
from itertools import product
from pathlib import Path

from devtools.programs import read_commands, read_expected, stage_programs
from devtools.shell import map_on_all_cores
from devtools.suites.subject import built
from devtools.suites.tally import Tally, fail

TIMEOUT_SECONDS = 120


def run_program(name: str, command: list[str | Path], folder: Path) -> Tally:
    title = f"{name} ({command[1]})"
    try:
        run = subprocess.run(
            command,
            cwd=folder,
            env={key: value for key, value in os.environ.items() if key != "FORCE_COLOR"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return fail(title, f"still running after {TIMEOUT_SECONDS} s")
    results = read_expected(name), (run.stdout, run.returncode)
    if results[0] == results[1]:
        return Tally(passed=1)
    expected, actual = (f"{output}exit {code}".split("\n") for output, code in results)
    diff = difflib.unified_diff(expected, actual, "expected", "actual", lineterm="")
    return fail(title, "\n".join([*diff, run.stderr]))


def run_programs() -> Tally:
    gyre = built("release")
    commands = read_commands()
    with tempfile.TemporaryDirectory(prefix="gyre-programs-") as scratch:
        stage_programs(Path(scratch))

        def run(case: tuple[str, str]) -> Tally:
            name, ordering = case
            command: list[str | Path] = [gyre, f"--ordering={ordering}", *commands[name]]
            return run_program(name, command, Path(scratch))

        return sum(map_on_all_cores(run, product(commands, ("phase", "node"))), Tally())
