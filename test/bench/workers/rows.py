from pathlib import Path

from devtools.benchmarks.row import Row

SCRIPT = Path(__file__).parent / "messages.cjs"

ROWS = [
    Row("worker messages, round trips", [SCRIPT, "echo", "20000", "1"]),
    Row("worker messages, 1,000 in flight", [SCRIPT, "echo", "60000", "1000"]),
    Row("MessageChannel, one thread", [SCRIPT, "local", "60000", "1"]),
    Row("worker start and exit", [SCRIPT, "start", "20"]),
]
