"""Namespaces in which a run can reach only what it has made itself."""

import subprocess
from functools import cache
from pathlib import Path

UNSHARE = ["unshare", "--map-root-user", "--net", "--ipc", "--uts", "--mount", "--pid"]
# The shell stays as process 1, which would ignore the signal of a crash.
PREPARE = """
set -e
mount --bind "$0" "$0"
for mounted in $(awk '{ print $2 }' /proc/mounts); do
  case $mounted in "$0" | /proc | /proc/*) continue ;; esac
  mount -o remount,bind,ro "$mounted" 2>/dev/null || [ "$mounted" != / ]
done
python3 -IS -c '
import _socket, fcntl, struct
fcntl.ioctl(_socket.socket(), 0x8914, struct.pack("16sh22x", b"lo", 1))  # SIOCSIFFLAGS: up.
' </dev/null
cd "$0/work"
setpriv --bounding-set=-all --inh-caps=-all "$@" && exit
"""


def confined(folder: Path, command: list[str]) -> list[str]:
    """Runs in `folder`/work, with only loopback, no other process, and no other place to write."""
    tied = ["setpriv", "--pdeathsig=KILL"]  # A run that hangs must not outlive this tool.
    return [
        *tied,
        *UNSHARE,
        "--kill-child",
        "--mount-proc",
        "sh",
        "-c",
        PREPARE,
        str(folder),
        *command,
    ]


@cache
def can_confine() -> bool:
    probe = [*UNSHARE, "--fork", "--mount-proc", "setpriv", "--bounding-set=-all", "true"]
    try:
        return subprocess.run(probe, capture_output=True, check=False).returncode == 0
    except FileNotFoundError:
        return False
