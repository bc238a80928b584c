import re
from pathlib import Path

from devtools.benchmarks.row import Group, Row, Size

SCRIPT = Path(__file__).parent / "log.cjs"


def without_layout(output):
    """Bun has its own colours, quotes and line breaks, and its own sign in a Map."""
    plain = re.sub(rb"\x1b\[[\d;]*m", b"", output)
    return plain.replace(b"=>", b":").translate(None, b" \n,'\"")


ROWS = [
    Row(
        f"console.log, {name}",
        [SCRIPT, shape, Size(size)],
        group,
        both_orderings=True,
        also_as_module=shape == "lines",
        all_outputs=group is Group.PRIMITIVE,
        normalize=without_layout,
    )
    for name, shape, size, group in [
        ("lines", "lines", 170_000, Group.PRIMITIVE),
        ("objects", "objects", 45_000, Group.PRIMITIVE),
        ("arrays", "arrays", 50_000, Group.EVERYDAY),
        ("nested objects", "nested", 25_000, Group.EVERYDAY),
        ("Maps", "maps", 60_000, Group.EVERYDAY),
        ("class instances", "instances", 60_000, Group.EVERYDAY),
        ("format strings", "formats", 120_000, Group.EVERYDAY),
        ("several values", "values", 120_000, Group.EVERYDAY),
    ]
]
