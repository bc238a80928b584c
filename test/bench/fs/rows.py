from pathlib import Path

from devtools.benchmarks.row import Row, Size

HERE = Path(__file__).parent

PLAIN_FORMS = ["sync", "callback", "promise"]
ALL_FORMS = [*PLAIN_FORMS, "stream"]


def write_small(folder):
    (folder / "small").write_bytes(b"0123456789" * 100)


def write_large(folder, size):
    (folder / "large").write_bytes(b"0123456789" * (size // 10))


def write_tree(folder, size):
    for number in range(size):
        path = folder / "tree" / str(number % 5) / str(number % 40) / f"{number}.js"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"x" * 100)


def small_row(operation, form, total):
    total //= 4 if form == "stream" else 1
    in_flight = 1 if form == "sync" else 16
    command = [HERE / "calls.cjs", operation, form, "small", Size(total), str(in_flight)]
    return Row(f"fs {operation}, small, {form}", command, prepare=write_small)


def large_row(operation, form):
    command = [HERE / "calls.cjs", operation, form, "large", "4", "1", Size(25_000_000)]
    return Row(f"fs {operation}, large, {form}", command, generate=write_large)


ROWS = [
    *(small_row("readFile", form, 16000) for form in ALL_FORMS),
    *(small_row("writeFile", form, 2000) for form in ALL_FORMS),
    *(small_row("stat", form, 30000) for form in PLAIN_FORMS),
    *(large_row(name, form) for name in ["readFile", "writeFile"] for form in ALL_FORMS),
    large_row("readText", "sync"),
    Row("fs cp, glob and rm of a tree", [HERE / "tree.cjs", Size(2000)], generate=write_tree),
]
