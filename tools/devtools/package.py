"""Builds gyre and packs it with its libraries. The same build always gives the same bytes."""

import argparse
import gzip
import os
import sys
import tarfile
from pathlib import Path

from devtools.packaging.tree import staged
from devtools.paths import OUT
from devtools.shell import run_tool

# The start of 2000. tar warns of a time of zero.
DEFAULT_TIME = 946684800


def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = "root"
    entry.mtime = int(os.environ.get("SOURCE_DATE_EPOCH") or DEFAULT_TIME)
    return entry


def pack(tree: Path, output: Path, level: int) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    partial = output.with_name(output.name + ".partial")
    try:
        with (
            partial.open("wb") as file,
            gzip.GzipFile("", "wb", level, file, mtime=0) as compressed,
            tarfile.open(fileobj=compressed, mode="w", format=tarfile.GNU_FORMAT) as archive,
        ):
            archive.add(tree, tree.name, filter=anonymous)  # In sorted order.
        partial.replace(output)
    finally:
        partial.unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/package", description=__doc__)
    default = OUT / "gyre-linux-x64.tar.gz"
    parser.add_argument("--output", type=Path, default=default, help=f"default: out/{default.name}")
    parser.add_argument(
        "--level", type=int, choices=range(10), default=9, metavar="0-9", help="of compression"
    )
    options = parser.parse_args()
    try:
        with staged() as tree:
            pack(tree, options.output, options.level)
    except OSError as error:
        sys.exit(f"gyre: cannot write {options.output}: {error}")
    print(f"Wrote {options.output} ({options.output.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    run_tool(main)
