from pathlib import Path

from devtools.benchmarks.row import Row

HERE = Path(__file__).parent

ROWS = [
    Row(name, [HERE / script, *arguments])
    for name, script, *arguments in [
        ("TCP echo, short texts", "echo.cjs", "20", "1000", "64", "text"),
        ("TCP echo, 1 MB blocks", "echo.cjs", "2", "100", "1000000", "bytes"),
        ("TCP, holding 10,000 connections", "hold.cjs", "10000"),
    ]
]
