"""Makes a program that shows a fault as small as it will go."""

from collections.abc import Iterator
from dataclasses import replace

from devtools.differential.comparison import Comparison, Trial, Verdict
from devtools.differential.program import Call, Program


def simpler_calls(calls: tuple[Call, ...]) -> Iterator[tuple[Call, ...]]:
    """The largest cuts come first."""
    for index in range(len(calls)):
        yield calls[:index] + calls[index + 1 :]
    for index, call in enumerate(calls):
        replacements = [call.body] if call.body else []
        replacements += [(replace(call, body=body),) for body in simpler_calls(call.body)]
        replacements.append((replace(call, delay=1),))
        for replacement in replacements:
            yield calls[:index] + replacement + calls[index + 1 :]


def simpler_programs(program: Program) -> Iterator[Program]:
    for main in simpler_calls(program.main):
        yield replace(program, main=main)
    yield replace(program, is_module=False)
    yield replace(program, catches=False)
    yield replace(program, hears_rejections=False)


def shrink(comparison: Comparison, trial: Trial) -> Trial:
    for program in simpler_programs(trial.program):
        is_same = (program.script(), program.suffix) == (
            trial.program.script(),
            trial.program.suffix,
        )
        if is_same or not program.is_well_formed():
            continue
        [(smaller, verdict)] = comparison.judge([program])
        if verdict is Verdict.FAULT:
            return shrink(comparison, smaller)
    return trial
