"""What tools/bench measures. Each test/bench/AREA/rows.py has a list `ROWS` of these."""

import runpy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from devtools.paths import ROOT


@dataclass(frozen=True)
class Row:
    """One command.

    It should take 0.1 to 0.5 s, end with `exit_code` and print proof of its work.
    """

    name: str
    # The script and its arguments.
    command: Sequence[str | Path]
    # Whether gyre runs it in each ordering, and not only in the default one.
    both_orderings: bool = False
    # Called once, untimed, with an empty folder to put fixtures in. That folder is the working
    # directory of each run, unless this returns another.
    prepare: Callable[[Path], Path | None] = lambda _folder: None
    # Takes out of stdout what runtimes may rightly differ in.
    normalize: Callable[[bytes], bytes] = lambda output: output
    # Multiplies the number of runs, for a row so short that it is noisy.
    run_factor: int = 1
    exit_code: int = 0


def load_rows() -> list[Row]:
    files = sorted((ROOT / "test" / "bench").glob("*/rows.py"))
    return [row for file in files for row in runpy.run_path(str(file))["ROWS"]]
