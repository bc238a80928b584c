"""Where things are in a checkout."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DEPS = ROOT / "DEPS"
OUT = ROOT / "out"
INSTALLED = ROOT / "third_party" / "installed"
TOOLCHAIN = INSTALLED / "toolchain"
