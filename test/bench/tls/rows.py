import subprocess
from pathlib import Path

from devtools.benchmarks.row import Row
from devtools.paths import ROOT

SCRIPT = Path(__file__).parent / "traffic.cjs"
OPENSSL = ROOT / "third_party" / "installed" / "toolchain" / "bin" / "openssl"


def make_certificate(folder):
    arguments = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem "
        "-out cert.pem -subj /CN=bench -addext subjectAltName=IP:127.0.0.1 "
        "-addext basicConstraints=CA:false"
    )
    subprocess.run([OPENSSL, *arguments.split()], cwd=folder, capture_output=True, check=True)


ROWS = [
    Row("tls: 200 handshakes", [SCRIPT, "handshakes", "200"], prepare=make_certificate),
    Row("tls: echo of 128 MiB", [SCRIPT, "bulk", "2048"], prepare=make_certificate),
    Row("tls: 15,000 round trips", [SCRIPT, "turns", "15000"], prepare=make_certificate),
]
