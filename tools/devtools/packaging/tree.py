"""The files of an installed gyre."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from devtools.build import build
from devtools.packaging import manual
from devtools.packaging.binaries import copy_library, copy_program, find_libraries
from devtools.packaging.licences import copy_licences
from devtools.packaging.options import read_options
from devtools.paths import ROOT
from devtools.shell import map_on_all_cores

PROGRAM = Path("bin/gyre")
LIBRARIES = Path("lib/gyre")
DOCS = Path("share/doc/gyre")
DATA = Path("share/gyre")

# These hold nothing but gyre's files. The marker tells them from a checkout of the same name.
OWN_FOLDERS = (LIBRARIES, DOCS, DATA)
MARKER = ".installed"


def write_manual(built: Path, tree: Path) -> None:
    version, options = read_options(built)
    for name, text in {
        "man/man1/gyre.1": manual.man_page(version, options),
        "bash-completion/completions/gyre": manual.bash_completion(options),
        "zsh/site-functions/_gyre": manual.zsh_completion(options),
        "fish/vendor_completions.d/gyre.fish": manual.fish_completion(options),
    }.items():
        file = tree / "share" / name
        file.parent.mkdir(parents=True)
        file.write_text(text, encoding="utf-8")


@contextmanager
def staged(libraries_from_bin: str = f"../{LIBRARIES}") -> Iterator[Path]:
    """Builds gyre, and lays it out in a temporary folder."""
    built = build("release", ["installable"], quiet=True)
    with tempfile.TemporaryDirectory() as temporary:
        tree = Path(temporary, "gyre")
        for folder in OWN_FOLDERS:
            (tree / folder).mkdir(parents=True)
            (tree / folder / MARKER).write_text("Installing gyre replaces this folder.\n", "utf-8")
        libraries = find_libraries(built)
        copy_program(built / "gyre", tree / PROGRAM, libraries_from_bin)
        map_on_all_cores(lambda each: copy_library(each, tree / LIBRARIES / each.name), libraries)
        write_manual(built, tree)
        copy_licences(libraries, tree / DOCS)
        shutil.copytree(ROOT / "docs", tree / DOCS, dirs_exist_ok=True)
        shutil.copyfile(ROOT / "packaging" / "gyre.d.ts", tree / DATA / "gyre.d.ts")
        for path in (tree, *tree.rglob("*")):
            path.chmod(0o755 if path.is_dir() or path == tree / PROGRAM else 0o644)
        yield tree
