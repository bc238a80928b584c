from pathlib import Path

from devtools.benchmarks.row import Row

HERE = Path(__file__).parent

PLAIN_FORMS = ["sync", "callback", "promise"]
ALL_FORMS = [*PLAIN_FORMS, "stream"]


def write_small(folder):
    (folder / "small").write_bytes(b"0123456789" * 100)


def write_large(folder):
    (folder / "large").write_bytes(b"0123456789" * 10_000_000)


def write_tree(folder):
    for number in range(2000):
        path = folder / "tree" / str(number % 5) / str(number % 40) / f"{number}.js"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"x" * 100)


def small_row(operation, form, total):
    total //= 4 if form == "stream" else 1
    in_flight = 1 if form == "sync" else 16
    command = [HERE / "calls.cjs", operation, form, "small", str(total), str(in_flight)]
    return Row(f"fs {operation}, small, {form}", command, prepare=write_small)


def large_row(operation, form):
    command = [HERE / "calls.cjs", operation, form, "large", "1", "1"]
    return Row(f"fs {operation}, 100 MB, {form}", command, prepare=write_large)


ROWS = [
    *(small_row("readFile", form, 16000) for form in ALL_FORMS),
    *(small_row("writeFile", form, 2000) for form in ALL_FORMS),
    *(small_row("stat", form, 30000) for form in PLAIN_FORMS),
    *(large_row(name, form) for name in ["readFile", "writeFile"] for form in ALL_FORMS),
    large_row("readText", "sync"),
    Row("fs cp, glob and rm of 2,000 files", [HERE / "tree.cjs"], prepare=write_tree),
]
