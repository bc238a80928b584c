from pathlib import Path

from devtools.benchmarks.row import Row, Size

HERE = Path(__file__).parent

ROWS = [
    Row(name, [HERE / script, *arguments])
    for name, script, *arguments in [
        ("spawn, sync", "spawn.cjs", "sync", Size(200), "0"),
        ("spawn, async", "spawn.cjs", "async", Size(200), "0"),
        ("spawn, from 200 MB", "spawn.cjs", "async", Size(100), "200"),
        ("child, bytes through pipes", "traffic.cjs", "bytes", Size(4000)),
        ("child, JSON messages", "traffic.cjs", "json", Size(30_000)),
        ("child, advanced messages", "traffic.cjs", "advanced", Size(20_000)),
    ]
] + [
    Row(f"process.stdout.write, {name}", [HERE / "write.cjs", way, Size(150_000)], all_outputs=True)
    for name, way in [("text", "text"), ("bytes", "bytes"), ("text with a callback", "callback")]
]
