"""Seeded programs of timers, immediates, ticks, promises and reads."""

import random
from dataclasses import dataclass, field

KINDS = ["timeout"] * 4 + ["immediate"] * 2 + ["read"] * 2 + ["tick", "promise", "clear"]
MOST_READS = 3


@dataclass
class Call:
    """Schedules a callback that prints the call's name and then makes the calls of its body."""

    kind: str
    name: int
    delay: int = 0
    target: int = 0  # The timeout that a "clear" cancels, if it has been set by then.
    body: list = field(default_factory=list)


def generate(seed, size):
    """The calls of a main script, which lead to `size` calls in all."""
    chance = random.Random(seed)
    main, calls = [], []
    while len(calls) < size:
        call = Call(chance.choice(KINDS), len(calls), delay=chance.randint(1, 4))
        timeouts = [each.name for each in calls if each.kind == "timeout"]
        if call.kind == "clear" and not timeouts:
            continue
        if call.kind == "read" and sum(each.kind == "read" for each in calls) == MOST_READS:
            continue
        call.target = chance.choice(timeouts or [0])
        bodies = [each.body for each in calls if each.kind != "clear"]
        (chance.choice(bodies) if bodies and chance.random() < 0.5 else main).append(call)
        calls.append(call)
    return main


def to_script(main):
    return "const { readFile } = require('fs');\nconst timers = [];\n" + to_statements(main)


def to_statements(calls):
    statements = []
    for call in calls:
        callback = f"() => {{\nconsole.log({call.name});\n{to_statements(call.body)}}}"
        forms = {
            "timeout": f"timers[{call.name}] = setTimeout({callback}, {call.delay})",
            "immediate": f"setImmediate({callback})",
            "read": f"readFile(__filename, {callback})",
            "tick": f"process.nextTick({callback})",
            "promise": f"Promise.resolve().then({callback})",
            "clear": f"clearTimeout(timers[{call.target}])",
        }
        statements.append(forms[call.kind] + ";\n")
    return "".join(statements)
