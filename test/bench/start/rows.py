from pathlib import Path

from devtools.benchmarks.row import Group, Row

HERE = Path(__file__).parent

ROWS = [Row("start-up", [HERE / "hello.cjs"], Group.START_UP, also_as_module=True, run_factor=5)]
