from pathlib import Path

from devtools.benchmarks.certificate import make_certificate
from devtools.benchmarks.row import Row, Size

SCRIPT = Path(__file__).parent / "traffic.cjs"

ROWS = [
    Row("tls: handshakes", [SCRIPT, "handshakes", Size(200)], prepare=make_certificate),
    Row("tls: echo of 64 KiB blocks", [SCRIPT, "bulk", Size(2048)], prepare=make_certificate),
    Row("tls: round trips", [SCRIPT, "turns", Size(15_000)], prepare=make_certificate),
]
