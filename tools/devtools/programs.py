"""The npm programs of test/programs, for the test suite and the benchmarks."""

import shutil
from pathlib import Path

from devtools.deps import install_npm
from devtools.paths import ROOT

PROGRAMS = ROOT / "test" / "programs"


def read_commands() -> dict[str, list[str]]:
    """Each program's arguments, by its name."""
    lines = (PROGRAMS / "cases.tsv").read_text(encoding="utf-8").splitlines()
    return {name: words.split(" ") for name, words in (line.split("\t") for line in lines)}


def stage_programs(folder: Path) -> None:
    """Fills an empty folder with what the commands expect in their working directory."""
    for name in ("drivers", "inputs"):
        shutil.copytree(PROGRAMS / name, folder / name)
    (folder / "node_modules").symlink_to(install_npm("programs") / "node_modules")


def read_expected(name: str) -> tuple[str, int]:
    """What a program prints on Node, and its exit code there."""
    text = (PROGRAMS / "expected" / f"{name}.out").read_text(encoding="utf-8")
    output, _, code = text.rpartition("exit ")
    return output, int(code)
