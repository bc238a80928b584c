"""What a command's stdout can be. Each function has it run, and returns what it printed."""

import os
import pty
import subprocess
import tempfile
import tty
from collections.abc import Callable
from contextlib import suppress

# Starts the command with the given stdout.
Start = Callable[[int], "subprocess.Popen[bytes]"]

READ_BYTES = 2**16


def read_while_running(start: Start, reader: int, writer: int) -> bytes:
    chunks = []
    with open(reader, "rb", buffering=0) as source, start(writer):
        os.close(writer)
        # A terminal tells of its end with EIO.
        with suppress(OSError):
            while chunk := source.read(READ_BYTES):
                chunks.append(chunk)
    return b"".join(chunks)


def run_to_pipe(start: Start) -> bytes:
    return read_while_running(start, *os.pipe())


def run_to_terminal(start: Start) -> bytes:
    reader, writer = pty.openpty()
    tty.setraw(writer)
    return read_while_running(start, reader, writer)


def run_to_file(start: Start) -> bytes:
    with tempfile.TemporaryFile() as file:
        start(file.fileno()).wait()
        file.seek(0)
        return file.read()


OUTPUTS = {"pipe": run_to_pipe, "file": run_to_file, "terminal": run_to_terminal}
