"""clang-tidy, on the files that have changed since they last passed."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from devtools.build import build
from devtools.paths import DEPS, OUT, ROOT, TOOLCHAIN
from devtools.shell import capture, map_on_all_cores
from devtools.sources import find_sources
from devtools.suites.tally import Tally, check, fail

BUILD = OUT / "release"
# Holds the compilation database, and an empty file for each fingerprint that has passed.
STATE = OUT / "tidy"


@dataclass(frozen=True)
class Unit:
    source: Path
    object_file: str
    command: str


def ask_ninja(*question: str) -> str:
    return capture([TOOLCHAIN / "bin" / "ninja", "-t", *question], cwd=BUILD).stdout


def list_units() -> list[Unit]:
    build("release", ["build.ninja"], quiet=True)
    database = ask_ninja("compdb", "cxx")
    STATE.mkdir(exist_ok=True)
    (STATE / "compile_commands.json").write_text(database, encoding="utf-8")
    return [
        Unit((BUILD / entry["file"]).resolve(), entry["output"], entry["command"])
        for entry in json.loads(database)
    ]


@cache
def settings() -> list[Path]:
    return [DEPS, *(ROOT / file for file in find_sources(".clang-tidy"))]


def fingerprint(unit: Unit) -> str:
    """Covers the command, the settings, the source and each header of ours that it includes."""
    _heading, *inputs = ask_ninja("deps", unit.object_file).strip().splitlines()
    digest = hashlib.sha256(unit.command.encode())
    for file in [*settings(), unit.source, *(BUILD / line.strip() for line in inputs)]:
        digest.update(file.read_bytes())
    return digest.hexdigest()


def check_unit(unit: Unit) -> Tally:
    stamp = STATE / fingerprint(unit)
    if stamp.exists():
        return Tally(passed=1)
    command: list[str | Path] = [TOOLCHAIN / "bin" / "clang-tidy", "--quiet", "-p", STATE]
    tally = check(f"clang-tidy {unit.source.relative_to(ROOT)}", [*command, unit.source])
    if tally.passed:
        stamp.touch()
    return tally


def check_tidy(paths: Sequence[Path] = (ROOT,)) -> Tally:
    """Checks the .cc files at or under these paths, and the headers that they include."""
    wanted = {ROOT / file for file in find_sources(".cc", within=paths)}
    units = [unit for unit in list_units() if unit.source in wanted]
    if not units:
        return fail("clang-tidy", "No .cc file of the build is among these paths.")
    # Compiling is how ninja learns what a file includes.
    build("release", [unit.object_file for unit in units], quiet=True)
    return sum(map_on_all_cores(check_unit, units), Tally())
