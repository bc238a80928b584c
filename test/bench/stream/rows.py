from pathlib import Path

from devtools.benchmarks.row import Row

HERE = Path(__file__).parent

ROWS = [
    Row(f"stream, {name}", [HERE / "piping.cjs", *arguments])
    for name, *arguments in [
        ("pipe of buffers", "pipe", "buffers", "5000000"),
        ("pipe of objects", "pipe", "objects", "5000000"),
        ("transforms of buffers", "transforms", "buffers", "2000000"),
        ("transforms of objects", "transforms", "objects", "2000000"),
        ("for await", "iterate", "buffers", "2000000"),
        ("short pipelines", "short", "buffers", "10000"),
    ]
]
