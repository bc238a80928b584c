"""Runs the commands of `console` blocks, and compares what they print with what the page shows."""

import difflib
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from harness import GYRE, ROOT, TIMEOUT

EXAMPLES = ROOT / "docs" / "examples"
ELISION = "..."
INTERRUPT = "^C\n"
TIME_OR_TOKEN = re.compile(r" *(?<![\w.])\d+\.\d+(?![\d.])|\b\d+(?=ms\b)|\bv\d\.[\w-]+")


def find_stale_transcripts(page):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        furnish(folder)
        for command, shown in page.transcripts:
            if command == "tools/test":  # It is what runs this.
                continue
            printed = run(command, shown, folder)
            if not matches(shown, printed):
                lines = difflib.ndiff(shown.splitlines(), printed.splitlines())
                yield "\n".join([f"$ {command}", *lines])


def furnish(folder):
    """Makes it both a copy of the examples and, as far as they need, the root of a checkout."""
    shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
    shutil.copytree(EXAMPLES, folder / "docs" / "examples")
    (folder / "test").symlink_to(ROOT / "test")
    for program in ("bin/gyre", "tools/run", "out/release/gyre"):
        (folder / program).parent.mkdir(parents=True)
        (folder / program).symlink_to(Path(GYRE).resolve())


def run(command, shown, folder):
    """Returns stdout and stderr together, as a terminal would show them."""
    before, interrupt, _ = shown.partition(INTERRUPT)
    with subprocess.Popen(
        f"exec {command}" if interrupt else command,
        shell=True,
        cwd=folder,
        env={"PATH": f"{folder}/bin:{os.defpath}", "HOME": str(folder)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
    ) as child:
        try:
            start = b""
            if interrupt:
                start = b"".join(child.stdout.readline() for _ in before.splitlines())
                start += interrupt.encode()
                wait_until_idle(child)
                child.send_signal(signal.SIGINT)
            return (start + child.communicate(timeout=TIMEOUT)[0]).decode()
        finally:
            child.kill()


def wait_until_idle(child):
    deadline = time.monotonic() + TIMEOUT
    while child.poll() is None and time.monotonic() < deadline:
        if "State:\tS" in Path(f"/proc/{child.pid}/status").read_text():
            return
        time.sleep(0.01)


def matches(shown, printed):
    def blur(text):
        return [TIME_OR_TOKEN.sub("~", line).rstrip() for line in text.rstrip().splitlines()]

    pattern = "".join(
        r"(?:.*\n)*" if line.strip() == ELISION else re.escape(line) + "\n" for line in blur(shown)
    )
    return re.fullmatch(pattern, "".join(f"{line}\n" for line in blur(printed))) is not None
