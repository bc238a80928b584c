from pathlib import Path

from devtools.benchmarks.row import Row, Size

HERE = Path(__file__).parent

ROWS = [
    Row(name, [HERE / script, way, Size(size)])
    for name, script, way, size in [
        ("new URL", "calls.cjs", "URL", 300_000),
        ("URL, searchParams", "calls.cjs", "searchParams", 200_000),
        ("url.parse", "calls.cjs", "parse", 150_000),
        ("Buffer.byteLength", "calls.cjs", "byteLength", 5_000_000),
        ("TextEncoder and TextDecoder", "calls.cjs", "coders", 200_000),
        ("web stream, for await", "streams.cjs", "iterate", 500_000),
        ("web stream, pipeTo", "streams.cjs", "pipe", 300_000),
        ("web stream, transform", "streams.cjs", "transform", 150_000),
    ]
]
