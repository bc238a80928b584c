from pathlib import Path

from devtools.benchmarks.row import Row

HERE = Path(__file__).parent

ROWS = [Row("start-up", [HERE / "hello.cjs"], run_factor=5)]
