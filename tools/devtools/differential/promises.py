"""Promises as ECMAScript defines them, down to the number of jobs that each step takes."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

Job = Callable[[], object]
Handler = Callable[[object], object]


class ScriptError(Exception):
    """A JavaScript exception."""


@dataclass(frozen=True)
class Thenable:
    """Its `then` calls this, and resolves with nothing."""

    callback: Job


class Agent:
    """The job queue, and what the host is told of rejections."""

    def __init__(self) -> None:
        self.jobs: deque[Job] = deque()
        self.unreported: list[Promise] = []
        self.handled_late = 0

    def resolved(self, value: object) -> "Promise":
        if isinstance(value, Promise):
            return value
        promise = Promise(self)
        promise.resolve(value)
        return promise

    def all(self, values: Sequence[object]) -> "Promise":
        promise = Promise(self)
        fulfilled: list[object] = []

        def count(value: object) -> None:
            fulfilled.append(value)
            if len(fulfilled) == len(values):
                promise.resolve(None)

        for value in values:
            self.resolved(value).then(count, promise.reject)
        return promise

    def race(self, values: Sequence[object]) -> "Promise":
        promise = Promise(self)
        for value in values:
            self.resolved(value).then(promise.resolve, promise.reject)
        return promise


class Promise:
    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self.is_resolved = self.is_settled = self.is_handled = False
        self.error: object = None
        self.reactions: list[Job] = []

    def resolve(self, value: object) -> None:
        if self.is_resolved:
            return
        self.is_resolved = True
        if value is self:
            self.settle(ScriptError("Chaining cycle detected for promise #<Promise>"))
        elif isinstance(value, Promise):
            self.agent.jobs.append(lambda: value.react(self.settle))
        elif isinstance(value, Thenable):
            self.agent.jobs.append(lambda: self.settle(attempt(value.callback)))
        else:
            self.settle(None)

    def reject(self, error: object) -> None:
        if not self.is_resolved:
            self.is_resolved = True
            self.settle(error)

    def settle(self, error: object) -> None:
        """No program looks at a value, so only a reason is kept."""
        self.is_settled, self.error = True, error
        self.agent.jobs.extend(self.reactions)
        if error and not self.is_handled:
            self.agent.unreported.append(self)

    def react(self, reaction: Callable[[object], None]) -> None:
        (self.agent.jobs if self.is_settled else self.reactions).append(
            lambda: reaction(self.error)
        )
        if self in self.agent.unreported:
            self.agent.unreported.remove(self)
        elif self.error and not self.is_handled:
            self.agent.handled_late += 1
        self.is_handled = True

    def then(self, on_value: Handler | None, on_error: Handler | None = None) -> "Promise":
        derived = Promise(self.agent)

        def reaction(error: object) -> None:
            handler = on_error if error else on_value
            if handler is None:
                derived.settle(error)
                return
            try:
                derived.resolve(handler(error))
            except ScriptError as thrown:
                derived.reject(thrown)

        self.react(reaction)
        return derived

    def finally_(self, callback: Job) -> "Promise":
        def handler(error: object) -> Promise:
            callback()
            passed_on = Promise(self.agent)
            self.agent.resolved(None).react(lambda _: passed_on.settle(error))
            return passed_on

        return self.then(handler, handler)


def attempt(callback: Job) -> ScriptError | None:
    try:
        callback()
    except ScriptError as error:
        return error
    return None
