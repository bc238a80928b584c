from pathlib import Path

from devtools.benchmarks.row import Row, Size

HERE = Path(__file__).parent

ROWS = [
    Row(name, [HERE / script, *arguments])
    for name, script, *arguments in [
        ("TCP echo, short texts", "echo.cjs", "20", Size(1000), "64", "text"),
        ("TCP echo, 1 MB blocks", "echo.cjs", "2", Size(100), "1000000", "bytes"),
        ("TCP, holding connections", "hold.cjs", Size(1500)),
    ]
]
