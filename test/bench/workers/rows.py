from pathlib import Path

from devtools.benchmarks.row import Row, Size

SCRIPT = Path(__file__).parent / "messages.cjs"

ROWS = [
    Row("worker messages, round trips", [SCRIPT, "echo", Size(6000), "1"]),
    Row("worker messages, 1,000 in flight", [SCRIPT, "echo", Size(60_000), "1000"]),
    Row("MessageChannel, one thread", [SCRIPT, "local", Size(60_000), "1"]),
    Row("worker start and exit", [SCRIPT, "start", Size(20)]),
]
