"""Runs the model under many timings, by brute force."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice

from devtools.differential.generator import DELAYS
from devtools.differential.model import Run
from devtools.differential.process import Option
from devtools.differential.program import Program, Result

# One stall of the longest delay makes every timer overdue, and a program has room for a few.
ANY_STALL = 4 * max(DELAYS)
MOST_RUNS = 200_000


class StrayedError(Exception):
    """The run has printed something else than what is looked for."""


class Timing:
    """Gives the answers that it was made with, and then the first option of each choice."""

    def __init__(self, answers: tuple[int, ...], wanted: list[str] | None) -> None:
        self.answers, self.wanted = answers, wanted
        self.widths: list[int] = []
        self.lines: list[str] = []

    def choose(self, options: Sequence[Option], /) -> Option:
        index = len(self.widths)
        self.widths.append(len(options))
        return options[self.answers[index] if index < len(self.answers) else 0]

    def log(self, line: str) -> None:
        index = len(self.lines)
        if self.wanted is not None and self.wanted[index : index + 1] != [line]:
            raise StrayedError
        self.lines.append(line)

    def deviations(self) -> Iterator[tuple[int, ...]]:
        for index in range(len(self.answers), len(self.widths)):
            before = self.answers + (0,) * (index - len(self.answers))
            yield from ((*before, answer) for answer in range(1, self.widths[index]))


def results(
    program: Program, ordering: str, max_stall: int, wanted: list[str] | None = None
) -> Iterator[Result | None]:
    """Of every timing, fewest deviations first. None for a run that strays from `wanted`."""
    waiting: deque[Iterator[tuple[int, ...]]] = deque([iter([()])])
    while waiting:
        for answers in waiting.popleft():
            timing = Timing(answers, wanted)
            try:
                code = Run(program, ordering == "node", max_stall, timing.choose, timing.log).run()
                yield Result("".join(f"{line}\n" for line in timing.lines), code)
            except StrayedError:
                yield None
            waiting.append(timing.deviations())


def possible_results(program: Program, ordering: str, max_stall: int) -> set[Result]:
    return set(filter(None, results(program, ordering, max_stall)))


def calm_result(program: Program) -> Result:
    """In the `phase` ordering, on a machine that never stalls."""
    return next(filter(None, results(program, "phase", 0)))


def can_give(program: Program, result: Result) -> bool:
    """Whether a timing is found under which the `phase` ordering gives this."""
    return result in islice(
        results(program, "phase", ANY_STALL, result.stdout.splitlines()), MOST_RUNS
    )
