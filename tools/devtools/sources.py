"""Finds the project's own files. It does not ask git, which an exported tree lacks."""

import os
from collections.abc import Sequence
from pathlib import Path

from devtools.paths import ROOT

SKIPPED_FOLDERS = {".git", "installed", "node_modules", "out"}


def find_sources(*suffixes: str, within: Sequence[Path] = (ROOT,)) -> list[Path]:
    """The files whose names end so, at or under these absolute paths, relative to the root."""
    files: list[Path] = []
    for folder, folders, names in os.walk(ROOT):
        folders[:] = set(folders) - SKIPPED_FOLDERS
        files += (Path(folder, name) for name in names if name.endswith(suffixes))
    return sorted(file.relative_to(ROOT) for file in files if any(map(file.is_relative_to, within)))
