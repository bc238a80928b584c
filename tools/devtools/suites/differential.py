"""A short run of tools/differential, and proof that it can find a fault."""

from dataclasses import replace

from devtools.differential.comparison import Comparison, Verdict, comparisons
from devtools.differential.generator import generate
from devtools.differential.program import Call, Program, walk
from devtools.differential.shrink import shrink
from devtools.suites.subject import built
from devtools.suites.tally import Tally, fail

SEEDS = range(40)
# Only the `node` ordering runs the tick between the two immediates. The rest is there to be cut.
TELLS_ORDERINGS_APART = Program(
    (
        Call("immediate", 0, body=(Call("tick", 1), Call("then", 2))),
        Call("immediate", 3, body=(Call("microtask", 4),)),
    )
)
FEWEST_CALLS = 3


def check_programs(comparison: Comparison) -> Tally:
    tally = Tally()
    judged = comparison.judge([generate(seed) for seed in SEEDS])
    for seed, (trial, verdict) in zip(SEEDS, judged, strict=True):
        title = f"tools/differential --ordering={comparison.gyre.ordering} --seed={seed}"
        is_explained = verdict in (Verdict.AGREED, Verdict.RACE)
        tally += Tally(passed=1) if is_explained else fail(title, str(trial))
    return tally


def check_wrong_ordering(comparison: Comparison) -> Tally:
    ordering = "phase" if comparison.gyre.ordering == "node" else "node"
    wrong = replace(comparison, gyre=replace(comparison.gyre, ordering=ordering))
    [(trial, verdict)] = wrong.judge([TELLS_ORDERINGS_APART])
    if verdict is not Verdict.FAULT:
        return fail(f"the wrong ordering, {ordering}, was not found to be a fault", str(trial))
    smallest = shrink(wrong, trial)
    if len(list(walk(smallest.program.main))) != FEWEST_CALLS:
        return fail(f"a fault was not shrunk to {FEWEST_CALLS} calls", str(smallest))
    return Tally(passed=1)


def run_differential() -> Tally:
    both = comparisons(built("release")).values()
    return sum((check_programs(each) + check_wrong_ordering(each) for each in both), Tally())
