from pathlib import Path

from devtools.benchmarks.row import Row

HERE = Path(__file__).parent

# A name, an encoding and the text that the bytes repeat.
KINDS = [
    ("ASCII as UTF-8", "utf8", "text"),
    ("mixed UTF-8", "utf8", "ab é 中文"),
    ("UTF-16", "utf16le", "text"),
    ("Latin-1", "latin1", "é!"),
    ("base64", "base64", "é!"),
    ("hex", "hex", "é!"),
]

ROWS = [
    Row(
        f"Buffer, {name} {direction}, {label}",
        [HERE / "convert.cjs", direction, encoding, pattern, str(size), str(repeats)],
    )
    for name, encoding, pattern in KINDS
    for direction in ["to text", "to bytes"]
    for label, size, repeats in [("48 B", 48, 1_000_000), ("100 MB", 100_000_000, 2)]
]
