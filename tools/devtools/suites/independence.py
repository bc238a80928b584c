"""V8 comes in Node's shared library. These tests keep gyre from using the rest of it."""

import re

from devtools.paths import ROOT, TOOLCHAIN
from devtools.shell import capture
from devtools.sources import find_sources
from devtools.suites.subject import built
from devtools.suites.tally import Tally, fail

NODE_SYMBOL = re.compile(r"\bnode::|^napi_|^node_")
NODE_INCLUDE = re.compile(r'^\s*#\s*include\s*[<"](node/)?(node|js_native_api)\w*\.h', re.MULTILINE)


def check_symbols() -> Tally:
    options = ["--dynamic", "--undefined-only", "--demangle", "--just-symbol-name"]
    run = capture([TOOLCHAIN / "bin" / "llvm-nm", *options, built("release")])
    if run.returncode != 0 or "v8::" not in run.stdout:
        return fail("cannot list gyre's imports", run.stdout)
    found = list(filter(NODE_SYMBOL.search, run.stdout.splitlines()))
    return fail("gyre imports symbols of Node", "\n".join(found)) if found else Tally(passed=1)


def check_includes() -> Tally:
    found = [
        str(file)
        for file in find_sources(".cc", ".h", within=[ROOT / "src"])
        if NODE_INCLUDE.search((ROOT / file).read_text(encoding="utf-8"))
    ]
    return fail("files include a header of Node", "\n".join(found)) if found else Tally(passed=1)


def check_independence() -> Tally:
    return check_symbols() + check_includes()
