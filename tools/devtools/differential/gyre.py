"""What gyre gives for a program: on the real clock, and under every schedule."""

import json
import re
import sys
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
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for index, program in enumerate(programs):
                (folder / f"{index}{program.suffix}").write_text(program.script(), encoding="utf-8")
                (folder / f"{index}.out").write_text("exit 255\n", encoding="utf-8")
            options = ["--conform", f"--ordering={self.ordering}", TIMEOUT]
            report = run_tests([self.program, *options, folder]).stdout
        found = {}
        for index, details in re.findall(
            r"^FAIL .*/(\d+)\..*\n((?:  .*\n)+)", report, re.MULTILINE
        ):
            lines = re.findall(r"^    \+ (.*\n)", details, re.MULTILINE)
            found[int(index)] = to_result("".join(lines) or details)
        if len(found) != len(programs):
            sys.exit(f"gyre: --conform did not run every program:\n{report}")
        return [found[index] for index in range(len(programs))]

    def explore(self, program: Program, max_stall: int = ANY_STALL) -> set[Result] | None:
        """None if the search is incomplete."""
        with tempfile.NamedTemporaryFile("w", suffix=program.suffix, encoding="utf-8") as script:
            script.write(program.script())
            script.flush()
            options = [f"--ordering={self.ordering}", f"--max-stall={max_stall}", TIMEOUT]
            options += ["--json", "--jobs=1", "--max-time=600"]
            output = run_tests([self.program, "--explore", *options, script.name]).stdout
        # Why a search stopped early follows, from stderr.
        report, _ = json.JSONDecoder().raw_decode(output)
        outcomes = {Result(each["stdout"], each["exitCode"]) for each in report["outcomes"]}
        return outcomes if report["complete"] else None


def to_result(text: str) -> Result:
    """A run that did not exit gets a code that no reference gives."""
    match = re.fullmatch(r"(.*)exit (\d+)\n", text, re.DOTALL)
    return Result(match[1], int(match[2])) if match else Result(text, -1)
