from pathlib import Path

from devtools.benchmarks.row import Row, Size

HERE = Path(__file__).parent

ROWS = [
    Row(f"stream, {name}", [HERE / "piping.cjs", way, kind, Size(count)])
    for name, way, kind, count in [
        ("pipe of buffers", "pipe", "buffers", 5_000_000),
        ("pipe of objects", "pipe", "objects", 5_000_000),
        ("transforms of buffers", "transforms", "buffers", 2_000_000),
        ("transforms of objects", "transforms", "objects", 2_000_000),
        ("for await", "iterate", "buffers", 2_000_000),
        ("short pipelines", "short", "buffers", 10_000),
    ]
]
