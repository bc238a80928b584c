from pathlib import Path

from devtools.benchmarks.row import Row

HERE = Path(__file__).parent

ROWS = [
    Row(f"crypto.{form}, SHA-256 of {label}", [HERE / "hash.cjs", form, str(size), str(repeats)])
    for form in ["createHash", "createHmac", "hash"]
    for label, size, repeats in [("64 B", 64, 200_000), ("10 MB", 10_000_000, 20)]
]
