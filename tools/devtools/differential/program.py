"""A generated program, its JavaScript, and what a run of it gives."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

EXIT_CALL_CODE = 3

# `h` holds the timers and immediates by name, `p` the promises, and `r` the means to resolve them.
# A call may run before its target has been made, and then finds undefined.
FORMS = {
    "timeout": "h[{name}] = setTimeout({callback}, {delay});",
    "interval": "h[{name}] = setInterval(twice({callback}), {delay});",
    "immediate": "h[{name}] = setImmediate({callback});",
    "read": "process.getBuiltinModule('fs').readFile(process.argv[1], {callback});",
    "tick": "process.nextTick({callback});",
    "microtask": "queueMicrotask({callback});",
    "then": "p[{name}] = Promise.resolve({source}).then({callback});",
    "catch": "p[{name}] = Promise.resolve({source}).catch({callback});",
    "finally": "p[{name}] = Promise.resolve({source}).finally({callback});",
    "thenable": "p[{name}] = Promise.resolve(thenable({callback}));",
    "all": "p[{name}] = Promise.all([{source}, {other}]).then({callback});",
    "race": "p[{name}] = Promise.race([{source}, {other}]).then({callback});",
    "await": "p[{name}] = (async () => {{\n  await {source};\n{body}}})();",
    "beforeExit": "process.once('beforeExit', {callback});",
    "onExit": "process.once('exit', {callback});",
    "pending": "p[{name}] = new Promise((resolve) => r.set({name}, resolve));",
    "resolve": "r.get({target})?.({other});",
    "reject": "p[{name}] = Promise.reject(new Error('{name}'));",
    "clear": "clearTimeout(h[{target}]);",
    "clearImmediate": "clearImmediate(h[{target}]);",
    "ref": "h[{target}]?.ref();",
    "unref": "h[{target}]?.unref();",
    "refresh": "if (isFirst({name})) h[{target}]?.refresh();",
    "throw": "fail('{name}');",
    "exit": f"process.exit({EXIT_CALL_CODE});",
    "topAwait": "try {{\n  await {source};\n}} catch {{}}\nconsole.log({name});",
}

# Each is declared if the script has the text before it.
DECLARATIONS = {
    "h[": "const h = [];",
    "p[": "const p = [];",
    " r.": "const r = new Map();",
    "isFirst(": """const seen = new Set();
const isFirst = (name) => !seen.has(name) && seen.add(name);""",
    "fail(": "function fail(message) {\n  throw new Error(message);\n}",
    "thenable(": """const thenable = (callback) => ({
  // biome-ignore lint/suspicious/noThenProperty: it is meant to be a thenable
  then(resolve) {
    callback();
    resolve();
  },
});""",
    "twice(": """function twice(callback) {
  let runs = 0;
  return function () {
    if (++runs === 2) clearInterval(this);
    callback();
  };
}""",
}

CATCHING = "process.on('uncaughtException', (error) => console.log('caught', error.message));"
HEARING = """process.on('unhandledRejection', (error) => console.log('unhandled', error.message));
process.on('rejectionHandled', () => console.log('handled'));"""
# The first line that a runtime prints is slow, so it comes before any timer.
FIRST_LINE = "start"


class Result(NamedTuple):
    stdout: str
    code: int

    def __str__(self) -> str:
        """As an expected file of `gyre --conform` has it."""
        return f"{self.stdout}exit {self.code}\n"


@dataclass(frozen=True)
class Call:
    """One statement. Its callback, if it has one, prints its name and makes the body's calls."""

    kind: str
    name: int
    delay: int = 1
    target: int | None = None
    other: int | None = None
    body: tuple["Call", ...] = ()


@dataclass(frozen=True)
class Program:
    main: tuple[Call, ...]
    is_module: bool = False
    catches: bool = False
    hears_rejections: bool = False

    @property
    def suffix(self) -> str:
        return ".mjs" if self.is_module else ".cjs"

    def is_well_formed(self) -> bool:
        """See the generator's rules for a module."""
        banned = ("throw", "exit") if self.is_module else ("topAwait",)
        return all(call.kind not in banned for call in self.main)

    def script(self) -> str:
        statements = to_statements(self.main)
        words = " " + statements.replace("\n", " ")
        lines = [declaration for use, declaration in DECLARATIONS.items() if use in words]
        lines += [CATCHING] * self.catches + [HEARING] * self.hears_rejections
        return "\n".join([*lines, f"console.log('{FIRST_LINE}');", statements])

    @contextmanager
    def saved(self) -> Iterator[str]:
        """The path of a temporary file that holds the script."""
        with tempfile.NamedTemporaryFile("w", suffix=self.suffix, encoding="utf-8") as file:
            file.write(self.script())
            file.flush()
            yield file.name


def has_body(kind: str) -> bool:
    return "{callback}" in FORMS[kind] or "{body}" in FORMS[kind]


def walk(calls: tuple[Call, ...]) -> Iterator[Call]:
    for call in calls:
        yield call
        yield from walk(call.body)


def to_statements(calls: tuple[Call, ...]) -> str:
    return "".join(to_statement(call) + "\n" for call in calls)


def to_statement(call: Call) -> str:
    lines = f"console.log({call.name});\n{to_statements(call.body)}".splitlines()
    body = "".join(f"  {line}\n" for line in lines)
    source, other = ("null" if name is None else f"p[{name}]" for name in (call.target, call.other))
    return FORMS[call.kind].format(
        name=call.name,
        delay=call.delay,
        target=call.target,
        source=source,
        other=other,
        body=body,
        callback=f"() => {{\n{body}}}",
    )
