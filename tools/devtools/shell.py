"""Running other programs from the tools."""

import fcntl
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from devtools.paths import ROOT, TOOLCHAIN


def toolchain_environment() -> dict[str, str]:
    """The caller's environment, with the pinned programs first on PATH."""
    path = os.pathsep.join([str(TOOLCHAIN / "bin"), os.environ.get("PATH", os.defpath)])
    return {**os.environ, "PATH": path}


def run_or_exit(command: Sequence[str | Path], cwd: Path = ROOT) -> None:
    """Runs a step that reports its own errors, and stops the tool if it fails."""
    status = subprocess.run(command, cwd=cwd, env=toolchain_environment(), check=False).returncode
    if status != 0:
        sys.exit(f"gyre: {Path(command[0]).name} failed with status {status}")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes concurrent commands take turns at a folder. The lock dies with its process."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
