"""What gyre gives for a program: on the real clock, and under every schedule."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from devtools.differential.program import Program, Result
from devtools.suites.subject import run_tests

# Longer than any stall of a real run, so that the bound leaves out no result.
ANY_STALL = 3_600_000
TIMEOUT = "--timeout=60"


@dataclass(frozen=True)
class Gyre:
    program: Path
    ordering: str

    def run(self, programs: Sequence[Program]) -> list[Result]:
        """Through `--conform`, which forks for each script rather than start again."""
        with tempfile.TemporaryDirectory() as folder:
            scripts = [Path(folder, f"{n}{each.suffix}") for n, each in enumerate(programs)]
            for script, program in zip(scripts, programs, strict=True):
                script.write_text(program.script(), encoding="utf-8")
            options = ["--conform", "--update", f"--ordering={self.ordering}", TIMEOUT]
            run_tests([self.program, *options, *scripts])
            return [read_result(script.with_suffix(f".{self.ordering}.out")) for script in scripts]

    def explore(self, program: Program, max_stall: int = ANY_STALL) -> set[Result] | None:
        """None if the search is incomplete."""
        with program.saved() as script:
            options = [f"--ordering={self.ordering}", f"--max-stall={max_stall}", TIMEOUT]
            options += ["--json", "--jobs=1", "--max-runs=5000", "--max-time=600"]
            output = run_tests([self.program, "--explore", *options, script]).stdout
        # Why a search stopped early follows, from stderr.
        report, _ = json.JSONDecoder().raw_decode(output)
        outcomes = {Result(each["stdout"], each["exitCode"]) for each in report["outcomes"]}
        return outcomes if report["complete"] else None


def read_result(file: Path) -> Result:
    """A run that hung has no file, and gets a code that no reference gives."""
    if not file.exists():
        return Result("", -1)
    stdout, _, code = file.read_text(encoding="utf-8").rpartition("exit ")
    return Result(stdout, int(code))
