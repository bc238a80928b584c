from pathlib import Path

from devtools.benchmarks.row import Row

HERE = Path(__file__).parent

ROWS = [
    Row(name, [HERE / script, *arguments])
    for name, script, *arguments in [
        ("spawn, sync", "spawn.cjs", "sync", "200", "0"),
        ("spawn, async", "spawn.cjs", "async", "200", "0"),
        ("spawn, from 200 MB", "spawn.cjs", "async", "100", "200"),
        ("child, bytes through pipes", "traffic.cjs", "bytes", "4000"),
        ("child, JSON messages", "traffic.cjs", "json", "30000"),
        ("child, advanced messages", "traffic.cjs", "advanced", "20000"),
        ("process.stdout.write, text", "write.cjs", "text", "200000"),
        ("process.stdout.write, bytes", "write.cjs", "bytes", "200000"),
        ("process.stdout.write, with a callback", "write.cjs", "callback", "200000"),
    ]
]
