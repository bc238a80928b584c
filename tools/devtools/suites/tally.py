"""Counting results."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from devtools.shell import capture


@dataclass(frozen=True)
class Tally:
    passed: int = 0
    failed: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.passed + other.passed, self.failed + other.failed)

    @property
    def total(self) -> int:
        return self.passed + self.failed


def fail(title: str, details: str, *, passed: int = 0, failed: int = 1) -> Tally:
    """Reports a failure. It counts as one at least, even if a crash left no count."""
    print(f"--- {title}\n{details.rstrip()}\n", flush=True)
    return Tally(passed, max(failed, 1))


def check(title: str, command: Sequence[str | Path]) -> Tally:
    """One test, which passes if the command succeeds."""
    run = capture(command)
    return Tally(passed=1) if run.returncode == 0 else fail(title, run.stdout)
