from pathlib import Path

from devtools.benchmarks.row import Group, Row, Size

HERE = Path(__file__).parent

FILE_COUNT = 64


def write_small_files(folder):
    for number in range(FILE_COUNT):
        (folder / f"{number}.txt").write_bytes(b"x" * 64 * (number + 1))


ROWS = [
    Row(
        name,
        [HERE / "read_file.cjs", form, Size(total), str(in_flight), str(FILE_COUNT)],
        group,
        both_orderings=True,
        prepare=write_small_files,
    )
    for name, form, total, in_flight, group in [
        ("readFile, in series", "callback", 6000, 1, Group.PRIMITIVE),
        ("readFile, in parallel", "callback", 60_000, 48, Group.PRIMITIVE),
        ("fs/promises readFile of text, in series", "promise", 5000, 1, Group.EVERYDAY),
        ("fs/promises readFile of text, in parallel", "promise", 25_000, 48, Group.EVERYDAY),
    ]
]
