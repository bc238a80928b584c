"""Running other programs from the tools."""

import fcntl
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from devtools.paths import ROOT, TOOLCHAIN

Item = TypeVar("Item")
Done = TypeVar("Done")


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


def capture(
    command: Sequence[str | Path], env: Mapping[str, str] | None = None, cwd: Path = ROOT
) -> subprocess.CompletedProcess[str]:
    """Runs a step to its end, with its stdout and stderr together in `stdout`."""
    return subprocess.run(
        command,
        cwd=cwd,
        env={**toolchain_environment(), **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def map_on_all_cores(work: Callable[[Item], Done], items: Iterable[Item]) -> list[Done]:
    """For work that mostly waits on another program. Ctrl-C drops what has not started."""
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)


def run_tool(main: Callable[[], None]) -> None:
    """Runs a command's `main`, and ends without a traceback on Ctrl-C."""
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
