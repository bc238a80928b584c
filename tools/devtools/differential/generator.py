"""Seeded programs. Node's results are cached by text, so a change here has Node run them anew."""

import random
from collections.abc import Mapping
from dataclasses import replace

from devtools.differential.program import Call, Program, has_body

# How often each kind of call is drawn.
WEIGHTS = {
    "timeout": 12,
    "interval": 3,
    "immediate": 12,
    "read": 3,
    "tick": 10,
    "microtask": 4,
    "then": 6,
    "catch": 3,
    "finally": 2,
    "thenable": 2,
    "all": 2,
    "race": 2,
    "await": 4,
    "pending": 2,
    "resolve": 4,
    "reject": 3,
    "throw": 7,
    "topAwait": 3,
    "clear": 4,
    "clearImmediate": 3,
    "ref": 1,
    "unref": 4,
    "refresh": 4,
    "beforeExit": 2,
    "onExit": 1.5,
    "exit": 0.5,
}
DELAYS = (1, 1, 1, 1, 2, 2, 3, 4)
SIZES = range(6, 21)

TIMERS = {"timeout", "interval"}
PROMISES = {"then", "catch", "finally", "thenable", "all", "race", "await", "pending", "reject"}
# What a call that acts on another can name.
TARGETS = {
    "clear": TIMERS,
    "refresh": TIMERS,
    "clearImmediate": {"immediate"},
    "ref": {*TIMERS, "immediate"},
    "unref": {*TIMERS, "immediate"},
    "resolve": {"pending"},
}
ENDINGS = {"throw", "exit"}

# The schedules to explore multiply with each event whose time is open, so a program has few.
TIMED_EVENTS = {"timeout": 1, "interval": 2, "refresh": 1, "read": 2}
MOST_TIMED_EVENTS = 4


class Draft:
    """A program that grows by one call at a time."""

    def __init__(self, chance: random.Random, is_module: bool, timed_events: int) -> None:
        self.chance = chance
        self.is_module = is_module
        self.timed_events_left = timed_events
        self.calls: list[Call] = []
        self.parents: list[Call | None] = []

    def add(self, kind: str) -> None:
        """Does nothing if the kind has no place in the program so far."""
        parent = None if kind == "topAwait" else self.pick_parent(kind)
        target = self.pick(TARGETS[kind]) if kind in TARGETS else self.pick_promise()
        cost = TIMED_EVENTS.get(kind, 0) * self.runs_of(parent)
        if cost > self.timed_events_left or (kind in TARGETS and target is None):
            return
        if kind == "topAwait" and not self.is_module:
            return
        # No rule says at which microtask the loader passes on a module's failure.
        if kind in ENDINGS and parent is None and self.is_module:
            return
        self.timed_events_left -= cost
        delay = self.chance.choice(DELAYS)
        self.calls.append(Call(kind, len(self.calls), delay, target, self.pick_promise()))
        self.parents.append(parent)

    def pick_parent(self, kind: str) -> Call | None:
        callers = [call for call in self.calls if has_body(call.kind)]
        is_nested = self.chance.random() < (0.95 if kind in ENDINGS else 0.6)
        return self.chance.choice(callers) if callers and is_nested else None

    def pick(self, kinds: set[str]) -> int | None:
        names = [call.name for call in self.calls if call.kind in kinds]
        return self.chance.choice(names) if names else None

    def pick_promise(self) -> int | None:
        return self.pick(PROMISES) if self.chance.random() < 0.6 else None

    def runs_of(self, call: Call | None) -> int:
        if call is None:
            return 1
        return (2 if call.kind == "interval" else 1) * self.runs_of(self.parents[call.name])

    def body_of(self, parent: Call | None) -> tuple[Call, ...]:
        calls = [call for call in self.calls if self.parents[call.name] is parent]
        calls.sort(key=lambda call: call.kind in ENDINGS)
        return tuple(replace(call, body=self.body_of(call)) for call in calls)


def generate(
    seed: int,
    size: int | None = None,
    weights: Mapping[str, float] = WEIGHTS,
    timed_events: int = MOST_TIMED_EVENTS,
) -> Program:
    chance = random.Random(seed)
    size = size or chance.choice(SIZES)
    draft = Draft(chance, chance.random() < 0.4, timed_events)
    # Each program dwells on a few kinds, which makes rare meetings of them common.
    mix = [weight * chance.choice((0.2, 1, 1, 4)) for weight in weights.values()]
    while len(draft.calls) < size:
        draft.add(chance.choices(list(weights), mix)[0])
    return Program(
        draft.body_of(None),
        draft.is_module,
        catches=chance.random() < 0.8,
        hears_rejections=chance.random() < 0.5,
    )
