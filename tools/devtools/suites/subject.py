"""The programs under test."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from devtools.build import build
from devtools.shell import capture

# An exit code that no test expects, so that a finding cannot pass for a script's own failure.
SANITIZER_EXIT = "exitcode=86"

ENVIRONMENT = {
    # Running out of memory is an error that scripts can see, and tests ask for it.
    "ASAN_OPTIONS": f"{SANITIZER_EXIT}:allocator_may_return_null=1",
    "UBSAN_OPTIONS": f"{SANITIZER_EXIT}:print_stacktrace=1",
    "TSAN_OPTIONS": SANITIZER_EXIT,
    "GYRE_ORDERING": "",
}


def built(config: str, program: str = "gyre") -> Path:
    return build(config, [program], quiet=True) / program


def run_tests(
    command: Sequence[str | Path], env: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs a command that starts one of the programs."""
    return capture(command, {**ENVIRONMENT, **(env or {})})
