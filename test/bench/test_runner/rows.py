import re
import shutil
from pathlib import Path

from devtools.benchmarks.row import Row, Size

MANY = Path(__file__).parent / "many.cjs"


def without_durations(output: bytes) -> bytes:
    return re.sub(rb" \([\d.]+ms\)|duration_ms [\d.]+", b"", output)


def write_files(folder: Path) -> None:
    for index in range(20):
        shutil.copy(MANY, folder / f"{index}.test.cjs")


ROWS = [
    Row("node:test, in one file", [MANY, Size(5000)], normalize=without_durations),
    Row("--test, 20 files", ["--test"], prepare=write_files, normalize=without_durations),
]
