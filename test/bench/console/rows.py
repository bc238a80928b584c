from pathlib import Path

from devtools.benchmarks.row import Row

HERE = Path(__file__).parent


def without_layout(output):
    return output.translate(None, b" \n,'\"")


ROWS = [
    Row("console.log, lines to a pipe", [HERE / "lines.cjs", "100000"]),
    Row(
        "console.log, objects to a pipe", [HERE / "objects.cjs", "30000"], normalize=without_layout
    ),
]
