"""Runs the binary under test, which the variable GYRE names."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GYRE = os.environ.get("GYRE", str(ROOT / "out" / "release" / "gyre"))
TIMEOUT = 120


class GyreTest(unittest.TestCase):
    """Each test has an empty folder, which is also gyre's working directory."""

    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def gyre(self, *arguments, stdin="", env=None):
        return subprocess.run(
            [GYRE, *arguments],
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT,
            check=False,
        )

    def run_script(self, source, *options):
        return self.gyre(*options, self.write("script.cjs", source))
