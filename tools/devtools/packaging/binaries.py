"""Copies gyre and its libraries so that they need nothing of the machine that built them."""

import re
import subprocess
import sys
from pathlib import Path

from devtools.paths import TOOLCHAIN
from devtools.shell import run_or_exit

GLIBC = re.compile(r"(ld-linux-x86-64|libc|libdl|libm|libpthread|libresolv|librt)\.so\.\d")
# Debian's policy keeps this path from existing.
NOWHERE = b"/nonexistent"


def dynamic_strings(file: Path, tag: str) -> list[str]:
    listing = subprocess.check_output([TOOLCHAIN / "bin" / "llvm-readelf", "--dynamic", file])
    return re.findall(rf"\({tag}\).*?\[(.*)\]", listing.decode())


def find_libraries(built: Path) -> list[Path]:
    """All that gyre loads, at the start or on first use, but glibc."""
    wanted = (built / "gen" / "lazy_libraries.txt").read_text(encoding="utf-8").split()
    wanted += dynamic_strings(built / "gyre", "NEEDED")
    found: dict[str, Path] = {}
    while wanted:
        name = wanted.pop()
        if name not in found and not GLIBC.fullmatch(name):
            own = built / "lib" / name
            found[name] = own if own.exists() else TOOLCHAIN / "lib" / name
            wanted += dynamic_strings(found[name], "NEEDED")
    return [found[name] for name in sorted(found)]


def strip(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    run_or_exit([TOOLCHAIN / "bin" / "llvm-strip", "--strip-all", "-o", target, source])


def replace_in_strings(file: Path, old: bytes, new: bytes) -> None:
    """Shortens C strings where they lie, so that nothing else in the file moves."""
    if len(new) > len(old):
        sys.exit(f"gyre: {file.name} has no room for the path {new.decode()}")
    content = file.read_bytes()
    if old in content:
        file.write_bytes(
            re.sub(
                re.escape(old) + rb"[^\0]*",
                lambda found: found[0].replace(old, new).ljust(len(found[0]), b"\0"),
                content,
            )
        )


def copy_program(source: Path, target: Path, libraries_from_bin: str) -> None:
    strip(source, target)
    (search_path,) = dynamic_strings(target, "RPATH")
    replace_in_strings(target, search_path.encode(), f"$ORIGIN/{libraries_from_bin}".encode())


def copy_library(source: Path, target: Path) -> None:
    """conda's libraries look for each other in their own folder, wherever that is."""
    strip(source, target)
    # conda writes its prefix into OpenSSL, as the place of its settings and plug-ins.
    if prefix := re.search(rb'OPENSSLDIR: "([^\0]+)/ssl"', target.read_bytes()):
        replace_in_strings(target, prefix[1], NOWHERE)
