from pathlib import Path

from devtools.benchmarks.row import Row

HERE = Path(__file__).parent

FILE_COUNT = 64


def write_small_files(folder):
    for number in range(FILE_COUNT):
        (folder / f"{number}.txt").write_bytes(b"x" * 64 * (number + 1))


ROWS = [
    Row(
        f"readFile, in {manner}",
        [HERE / "read_file.cjs", str(total), str(in_flight), str(FILE_COUNT)],
        both_orderings=True,
        prepare=write_small_files,
    )
    for manner, total, in_flight in [("series", 5000, 1), ("parallel", 20000, 48)]
]
