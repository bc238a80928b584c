"""Runs gyre where something fails: under a limit, or with test/faults/shim.cc loaded."""

import errno
import os
import resource
import subprocess
from pathlib import Path

from harness import GYRE, ROOT, TIMEOUT, GyreTest

SHIM = ROOT / "out" / "release" / "fault_shim"
SCRIPTS = ROOT / "test" / "faults"
IS_SANITIZED = b"__asan_init" in Path(GYRE).read_bytes()


def shim(**settings):
    variables = {f"FAULT_{name.upper()}": str(value) for name, value in settings.items()}
    return {"LD_PRELOAD": str(SHIM), **variables}


def failing(call, code, path, after=0):
    return shim(call=call, errno=getattr(errno, code), path=path, after=after)


class FaultTest(GyreTest):
    def limited(self, *arguments, limits=None, prepare=None, env=None, **streams):
        """`limits` has the names of RLIMIT_ constants. `prepare` runs in the child."""

        def enter():
            for name, value in {"CORE": 0, **(limits or {})}.items():
                resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (value, value))
            if prepare:
                prepare()

        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.run(
            [GYRE, *arguments],
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            preexec_fn=enter,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT,
            check=False,
            **{**pipes, **streams},
        )

    def outcomes(self, script, *arguments, **conditions):
        """What each attempt of a script in test/faults came to, by its name."""
        run = self.limited(SCRIPTS / script, *arguments, **conditions)
        self.assertEqual((run.stderr, run.returncode), ("", 0), run.stdout)
        return dict(line.split(": ", 1) for line in run.stdout.splitlines())

    def assert_all(self, outcomes, usual, **others):
        self.assertGreater(len(outcomes), len(others))
        self.assertEqual(outcomes, {**dict.fromkeys(outcomes, usual), **others})
