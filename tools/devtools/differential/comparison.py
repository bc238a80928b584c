"""Compares gyre with a reference, and tells a race from a fault."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from devtools.differential.gyre import ANY_STALL, Gyre
from devtools.differential.node import run_on_node
from devtools.differential.program import Program, Result
from devtools.differential.timings import calm_result, can_give
from devtools.shell import map_on_all_cores

# A search within a small bound is far shorter, and explains most races.
STALL_BOUNDS = (1, 2, 5, ANY_STALL)


class Verdict(Enum):
    AGREED = "agreed at once"
    RACE = "explained as races"
    UNDECIDED = "undecided"
    FAULT = "faults"


@dataclass(frozen=True)
class Trial:
    program: Program
    expected: Result
    actual: Result

    def __str__(self) -> str:
        expected, actual = (
            str(each).replace("\n", ", ")[:-2] for each in (self.expected, self.actual)
        )
        return f"{self.program.script()}// expected: {expected}\n// gyre:     {actual}\n"


@dataclass(frozen=True)
class Comparison:
    gyre: Gyre
    reference: Callable[[Sequence[Program]], list[Result]]
    explain: Callable[[Gyre, Trial], Verdict]

    def judge(self, programs: Sequence[Program]) -> list[tuple[Trial, Verdict]]:
        trials = list(map(Trial, programs, self.reference(programs), self.gyre.run(programs)))

        def verdict(trial: Trial) -> Verdict:
            agrees = trial.expected == trial.actual
            return Verdict.AGREED if agrees else self.explain(self.gyre, trial)

        return list(zip(trials, map_on_all_cores(verdict, trials), strict=True))


def explain_by_explorer(gyre: Gyre, trial: Trial) -> Verdict:
    """A race, if a complete search lists both results."""
    for bound in STALL_BOUNDS:
        listed = gyre.explore(trial.program, bound)
        if listed is None:
            return Verdict.UNDECIDED
        if {trial.expected, trial.actual} <= listed:
            return Verdict.RACE
    return Verdict.FAULT


def explain_by_model(_gyre: Gyre, trial: Trial) -> Verdict:
    """The model, unlike Node, can be asked whether any timing gives gyre's result."""
    return Verdict.RACE if can_give(trial.program, trial.actual) else Verdict.FAULT


def run_on_model(programs: Sequence[Program]) -> list[Result]:
    return [calm_result(program) for program in programs]


def comparisons(gyre: Path) -> dict[str, Comparison]:
    return {
        "node": Comparison(Gyre(gyre, "node"), run_on_node, explain_by_explorer),
        "phase": Comparison(Gyre(gyre, "phase"), run_on_model, explain_by_model),
    }
