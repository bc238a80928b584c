"""A key and a certificate for 127.0.0.1, for the rows that speak TLS."""

import subprocess
from pathlib import Path

from devtools.paths import TOOLCHAIN

OPENSSL = TOOLCHAIN / "bin" / "openssl"


def make_certificate(folder: Path) -> None:
    arguments = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem "
        "-out cert.pem -subj /CN=bench -addext subjectAltName=IP:127.0.0.1 "
        "-addext basicConstraints=CA:false"
    )
    subprocess.run([OPENSSL, *arguments.split()], cwd=folder, capture_output=True, check=True)
