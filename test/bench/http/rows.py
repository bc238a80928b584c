from pathlib import Path

from devtools.benchmarks.certificate import make_certificate
from devtools.benchmarks.row import Row, Size

SCRIPT = Path(__file__).parent / "load.cjs"

ROWS = [
    Row(f"{protocol}: {name}", [SCRIPT, protocol, *arguments], prepare=make_certificate)
    for protocol in ("http", "https")
    for name, *arguments in [
        ("serve small replies", "raw", Size(10_000)),
        ("serve replies of 256 KiB", "raw", Size(500), "262144"),
        ("get small replies", "client", Size(5000)),
    ]
]
