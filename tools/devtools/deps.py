"""Installs what DEPS pins."""

import ast
import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from devtools.paths import DEPS, INSTALLED, TOOLCHAIN
from devtools.shell import locked, run_or_exit

CONDA_CLIENTS = ("micromamba", "mamba", "conda")
CONDA_LICENCES = TOOLCHAIN / "conda-licences"


def read_pins(file: Path = DEPS) -> dict[str, Any]:
    pins: dict[str, Any] = ast.literal_eval(file.read_text(encoding="utf-8"))
    return pins


def install_once(folder: Path, pins: dict[str, str], install: Callable[[], None]) -> None:
    """Fills a folder unless it holds these pins.

    The stamp is written last, so an interrupted install is thrown away and done again.
    """
    stamp = folder / ".complete"
    wanted = json.dumps(pins, sort_keys=True)
    with locked(INSTALLED):
        if stamp.exists() and stamp.read_text(encoding="utf-8") == wanted:
            return
        stamp.unlink(missing_ok=True)
        if folder.exists():
            shutil.rmtree(folder)
        install()
        stamp.write_text(wanted, encoding="utf-8")


def conda_packages() -> dict[str, Any]:
    """The record of each installed package, by name."""
    records = (json.loads(file.read_bytes()) for file in TOOLCHAIN.glob("conda-meta/*.json"))
    return {record["name"]: record for record in records}


def keep_licences() -> None:
    """conda leaves a package's licence in its cache, which users empty."""
    for name, record in conda_packages().items():
        cached = Path(record["link"]["source"], "info", "licenses")
        if cached.is_dir() and not (CONDA_LICENCES / name).exists():
            shutil.copytree(cached, CONDA_LICENCES / name)


def install_toolchain() -> None:
    pins = read_pins()["conda"]

    def install() -> None:
        client = next(filter(None, map(shutil.which, CONDA_CLIENTS)), None)
        if client is None:
            sys.exit(
                "gyre: micromamba, mamba or conda is needed: see "
                "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
            )
        print("gyre: installing the toolchain and V8", file=sys.stderr)
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        packages = [f"{name}=={version}" for name, version in pins.items()]
        run_or_exit([client, "create", "--prefix", TOOLCHAIN, *options, *packages])
        keep_licences()

    install_once(TOOLCHAIN, pins, install)


def install_npm(group: str) -> Path:
    """Installs one group of npm packages, and returns the folder that holds its node_modules."""
    install_toolchain()
    pins = read_pins()["npm"][group]
    folder = INSTALLED / "npm" / group

    def install() -> None:
        print(f"gyre: installing the {group} packages", file=sys.stderr)
        folder.mkdir(parents=True)
        manifest = {"private": True, "dependencies": pins}
        (folder / "package.json").write_text(json.dumps(manifest), encoding="utf-8")
        options = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        run_or_exit([TOOLCHAIN / "bin" / "npm", "install", *options], cwd=folder)

    install_once(folder, pins, install)
    return folder
