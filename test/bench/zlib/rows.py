from pathlib import Path

from devtools.benchmarks.row import Row

HERE = Path(__file__).parent

ROWS = [
    Row(f"gzip and gunzip, {form}, {label}", [HERE / "gzip.cjs", form, str(size), str(repeats)])
    for form in ["sync", "callback", "stream"]
    for label, size, repeats in [("1 kB", 1000, 3000), ("10 MB", 10_000_000, 2)]
]
