from pathlib import Path

from devtools.benchmarks.certificate import make_certificate
from devtools.benchmarks.row import Row

SCRIPT = Path(__file__).parent / "load.cjs"

ROWS = [
    Row(f"{protocol}: {name}", [SCRIPT, protocol, *arguments], prepare=make_certificate)
    for protocol in ("http", "https")
    for name, *arguments in [
        ("serve 10,000 small replies", "raw", "10000"),
        ("serve 500 replies of 256 KiB", "raw", "500", "262144"),
        ("get 5,000 small replies", "client", "5000"),
    ]
]
