"""Installs what DEPS pins and builds gyre."""

import argparse
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from devtools.deps import install_npm
from devtools.paths import DEPS, OUT, TOOLCHAIN
from devtools.shell import locked, run_or_exit

GN_ARGS = {"release": "", "asan": "sanitize = true\n"}


def build(config: str, targets: Sequence[str]) -> Path:
    """Builds ninja targets, and returns the folder that they are in."""
    install_npm("vendor")
    out = OUT / config
    with locked(out):
        if not (out / "args.gn").exists():
            (out / "args.gn").write_text(GN_ARGS[config], encoding="utf-8")
        if not (out / "build.ninja").exists():
            run_or_exit([TOOLCHAIN / "bin" / "gn", "gen", "-q", out])
        run_or_exit([TOOLCHAIN / "bin" / "ninja", "-C", out, *targets])
        # Tells tools/run which pins this build has.
        shutil.copyfile(DEPS, out / "DEPS.built")
    return out


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/build", description=__doc__)
    parser.add_argument("--config", choices=GN_ARGS, default="release")
    parser.add_argument("targets", nargs="*", default=["gyre"], help="ninja targets")
    options = parser.parse_args()
    build(options.config, options.targets)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
