from pathlib import Path

from devtools.benchmarks.row import Row, Size

HERE = Path(__file__).parent

ROWS = [
    Row(f"gzip and gunzip, {form}, {label}", [HERE / "gzip.cjs", form, size, repeats])
    for form in ["sync", "callback", "stream"]
    for label, size, repeats in [("1 kB", "1000", Size(3000)), ("large", Size(4_000_000), "2")]
]
