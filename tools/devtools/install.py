"""Builds gyre and installs it as PREFIX/bin/gyre, in place of any that is there."""

import argparse
import os
import shutil
import sys
from pathlib import Path

from devtools.packaging.tree import LIBRARIES, MARKER, OWN_FOLDERS, PROGRAM, staged
from devtools.shell import run_tool


def beside(path: Path, state: str) -> Path:
    return path.with_name(f".{path.name}.{state}")


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    elif os.path.lexists(path):
        path.unlink()


def replace_items(tree: Path, prefix: Path) -> None:
    """Copies all before it replaces any, so that a full disk leaves the old gyre working.

    Files are renamed into place, not overwritten, since a running gyre has them mapped.
    """
    files = (file.relative_to(tree) for file in sorted(tree.rglob("*")) if file.is_file())
    items = [*OWN_FOLDERS, *(f for f in files if not any(map(f.is_relative_to, OWN_FOLDERS)))]
    try:
        for item in items:
            new = beside(prefix / item, "new")
            new.parent.mkdir(parents=True, exist_ok=True)
            remove(new)
            shutil.move(tree / item, new)
        for item in items:
            target = prefix / item
            if item in OWN_FOLDERS and target.exists():
                remove(beside(target, "old"))
                target.rename(beside(target, "old"))
            beside(target, "new").replace(target)
            remove(beside(target, "old"))
    finally:
        for item in items:
            remove(beside(prefix / item, "new"))


def install(prefix: Path) -> None:
    for folder in (prefix / each for each in OWN_FOLDERS):
        if folder.exists() and not (folder / MARKER).exists() and any(folder.iterdir()):
            sys.exit(f"gyre: {folder} is in the way: it is not part of an installed gyre")
    # The loader starts from the real folder of the program, and bin may be a link.
    real_bin = (prefix / PROGRAM.parent).resolve()
    with staged(os.path.relpath(prefix / LIBRARIES, real_bin)) as tree:
        replace_items(tree, prefix)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/install", description=__doc__)
    parser.add_argument("prefix", metavar="PREFIX", help="such as ~/.local or /usr/local")
    given = parser.parse_args().prefix
    if not given:
        parser.error("PREFIX is empty")
    prefix = Path(given).expanduser().resolve()
    os.umask(0o022)
    try:
        install(prefix)
    except OSError as error:
        sys.exit(f"gyre: cannot install under {prefix}: {error}")
    print(f"Installed {prefix / PROGRAM}")


if __name__ == "__main__":
    run_tool(main)
