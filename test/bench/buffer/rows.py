from pathlib import Path

from devtools.benchmarks.row import Row, Size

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
        [HERE / "convert.cjs", direction, encoding, pattern, size, repeats],
    )
    for name, encoding, pattern in KINDS
    for direction in ["to text", "to bytes"]
    for label, size, repeats in [("48 B", "48", Size(1_000_000)), ("large", Size(10_000_000), "10")]
]
