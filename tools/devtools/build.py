"""Installs what DEPS pins and builds gyre."""

import argparse
import shutil
from collections.abc import Sequence
from pathlib import Path

from devtools.deps import install_npm, read_pins
from devtools.paths import DEPS, OUT, TOOLCHAIN
from devtools.shell import locked, run_or_exit, run_tool

GN_ARGS = {"release": "", "asan": "sanitize = true\n", "tsan": "sanitize_threads = true\n"}


def configure(config: str) -> Path:
    """Prepares a folder for ninja, and returns it."""
    install_npm("vendor")
    out = OUT / config
    with locked(out):
        if not (out / "args.gn").exists():
            (out / "args.gn").write_text(GN_ARGS[config], encoding="utf-8")
        if not (out / "build.ninja").exists():
            run_or_exit([TOOLCHAIN / "bin" / "gn", "gen", "-q", out])
    return out


def build(config: str, targets: Sequence[str], *, quiet: bool = False) -> Path:
    """Builds ninja targets, and returns the folder that they are in."""
    out = configure(config)
    built_with = out / "DEPS.built"
    with locked(out):
        # ninja does not track the compiler or its headers.
        if built_with.exists() and read_pins(built_with).get("conda") != read_pins()["conda"]:
            run_or_exit([TOOLCHAIN / "bin" / "ninja", "-C", out, "-t", "clean"])
            built_with.unlink()
        run_or_exit([TOOLCHAIN / "bin" / "ninja", "-C", out, *(["--quiet"] * quiet), *targets])
        # Tells tools/run which pins this build has.
        Path(shutil.copyfile(DEPS, out / "DEPS.partial")).replace(built_with)
    return out


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/build", description=__doc__)
    parser.add_argument("--config", choices=GN_ARGS, default="release")
    parser.add_argument("targets", nargs="*", default=["gyre"], help="ninja targets")
    options = parser.parse_args()
    build(options.config, options.targets)


if __name__ == "__main__":
    run_tool(main)
