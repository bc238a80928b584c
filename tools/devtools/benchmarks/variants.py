"""The ways to run a row. Each differs from the plain way in one respect."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from devtools.benchmarks.outputs import OUTPUTS
from devtools.benchmarks.row import Group, Row, Size

MODULE_PRELUDE = """import {{ createRequire }} from 'node:module';
const require = createRequire({script});
"""


@dataclass(frozen=True)
class Variant:
    row: Row
    name: str
    group: Group | None = None
    both_orderings: bool = False
    is_module: bool = False
    # A key of `OUTPUTS`.
    output: str = "pipe"
    is_first_run: bool = False
    # Untimed rounds, which fill the caches.
    warm_ups: int = 0
    scale: int = 1

    def stage(self, folder: Path) -> list[str]:
        """Fills an empty working directory, and returns the script and its arguments."""
        self.row.prepare(folder)
        self.row.generate(folder, self.row.size * self.scale)
        script, *arguments = (
            str(word * self.scale if isinstance(word, Size) else word) for word in self.row.command
        )
        if self.is_module:
            source = Path(script).read_text(encoding="utf-8")
            prelude = MODULE_PRELUDE.format(script=json.dumps(script))
            script = "main.mjs"
            (folder / script).write_text(prelude + source, encoding="utf-8")
        return [script, *arguments]


def derive_variants(row: Row) -> Iterator[Variant]:
    plain = Variant(row, row.name, row.group, row.both_orderings)
    if row.all_outputs:
        yield replace(plain, name=f"{row.name} to a pipe")
        for output in sorted(OUTPUTS.keys() - {plain.output}):
            yield Variant(row, f"{row.name} to a {output}", output=output)
    elif row.both_cache_states:
        yield replace(plain, name=f"{row.name}, first run", is_first_run=True)
        # gyre saves bytecode from a program's second run.
        yield replace(plain, name=f"{row.name}, cached", warm_ups=2)
    else:
        yield plain
    if row.also_as_module:
        yield Variant(row, f"{row.name}, ES module", is_module=True)
