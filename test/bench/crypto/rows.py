from pathlib import Path

from devtools.benchmarks.row import Row, Size

HERE = Path(__file__).parent

ROWS = [
    Row(f"crypto.{form}, SHA-256 of {label}", [HERE / "hash.cjs", form, size, repeats])
    for form in ["createHash", "createHmac", "hash"]
    for label, size, repeats in [
        ("64 B", "64", Size(200_000)),
        ("a large buffer", Size(10_000_000), "10"),
    ]
]
