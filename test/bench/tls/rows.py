from pathlib import Path

from devtools.benchmarks.certificate import make_certificate
from devtools.benchmarks.row import Row

SCRIPT = Path(__file__).parent / "traffic.cjs"

ROWS = [
    Row("tls: 200 handshakes", [SCRIPT, "handshakes", "200"], prepare=make_certificate),
    Row("tls: echo of 128 MiB", [SCRIPT, "bulk", "2048"], prepare=make_certificate),
    Row("tls: 15,000 round trips", [SCRIPT, "turns", "15000"], prepare=make_certificate),
]
