from pathlib import Path

from devtools.benchmarks.row import Row, Size

HERE = Path(__file__).parent

ROWS = [
    Row("fetch, the first request", [HERE / "requests.cjs", "1", "100"], run_factor=3),
    Row("fetch, small requests in series", [HERE / "requests.cjs", Size(1000), "100"]),
    Row("fetch, a large body", [HERE / "requests.cjs", "1", Size(30_000_000)]),
]
