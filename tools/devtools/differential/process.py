"""The model's process: what a script's calls do, and how it ends."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NoReturn, Protocol, TypeVar

from devtools.differential.program import EXIT_CALL_CODE, Call, Program
from devtools.differential.promises import Agent, Job, Promise, ScriptError, Thenable, attempt
from devtools.differential.timers import Task, TimerLists, Timers

Option = TypeVar("Option")

FATAL_CODE = 1
# Queued after a handled throw, so that what is left to drain has a crossing.
SILENT_IMMEDIATE = Call("immediate", -1)


class Chooser(Protocol):
    def __call__(self, options: Sequence[Option], /) -> Option: ...


class ExitedError(Exception):
    """The process has ended."""


class Process:
    """What a script can do. `Run` adds the loop that calls it back."""

    def __init__(
        self,
        program: Program,
        is_node: bool,
        max_stall: int,
        choose: Chooser,
        log: Callable[[str], None],
    ) -> None:
        self.program, self.is_node, self.choose, self.log = program, is_node, choose, log
        self.max_stall = self.stall_left = max_stall
        self.now = self.crossing = self.code = 0
        self.is_exiting = self.is_main_waiting = False
        self.agent = Agent()
        self.ticks: deque[Call] = deque()
        self.immediates: list[Task] = []
        self.timers = TimerLists() if is_node else Timers(cache(lambda _: choose([False, True])))
        self.reads: list[tuple[Call, int]] = []  # Each with the latest time that it may still run.
        self.listeners: dict[str, list[Call]] = {"beforeExit": [], "onExit": []}
        self.tasks: dict[int | None, Task] = {}
        self.promises: dict[int | None, Promise] = {}
        self.refreshes: set[int] = set()

    def stall(self) -> None:
        lost = self.choose(range(self.stall_left + 1))
        self.now += lost
        self.stall_left -= lost

    def call_back(self, call: Call) -> None:
        if call is not SILENT_IMMEDIATE:
            self.log(str(call.name))
        self.make_calls(call.body)

    def make_calls(self, calls: tuple[Call, ...]) -> None:
        for index, call in enumerate(calls):
            if call.kind == "topAwait":
                self.suspend_main(call, calls[index + 1 :])
                return
            self.make_call(call)

    def suspend_main(self, call: Call, rest: tuple[Call, ...]) -> None:
        def resume(_: object) -> None:
            self.is_main_waiting = False
            self.call_back(call)
            self.make_calls(rest)

        self.is_main_waiting = True
        self.agent.resolved(self.promises.get(call.target)).react(resume)

    def make_call(self, call: Call) -> None:
        task = self.tasks.get(call.target)
        match call.kind:
            case "timeout" | "interval":
                self.tasks[call.name] = Task(call)
                self.arm(self.tasks[call.name])
            case "immediate":
                self.tasks[call.name] = Task(call)
                self.immediates.append(self.tasks[call.name])
            case "read":
                self.reads.append((call, self.now + self.max_stall))
            case "tick":
                if not self.is_exiting:
                    self.ticks.append(call)
            case "microtask":
                self.agent.jobs.append(partial(self.guard, partial(self.call_back, call)))
            case "beforeExit" | "onExit":
                self.listeners[call.kind].append(call)
            case "resolve":
                if call.target in self.promises:
                    self.promises[call.target].resolve(self.promises.get(call.other))
            case "clear" | "clearImmediate":
                if task:
                    self.timers.clear(task)
            case "ref" | "unref":
                if task:
                    task.holds_loop = call.kind == "ref"
            case "refresh":
                if task and not task.is_cleared and call.name not in self.refreshes:
                    self.arm(task)
                self.refreshes.add(call.name)
            case "throw":
                raise ScriptError(call.name)
            case "exit":
                self.code = EXIT_CALL_CODE
                self.emit_exit()
                raise ExitedError
            case _:
                self.promises[call.name] = self.make_promise(call)

    def make_promise(self, call: Call) -> Promise:
        agent, callback = self.agent, partial(self.call_back, call)
        sources = [self.promises.get(call.target), self.promises.get(call.other)]
        match call.kind:
            case "then" | "await":
                return agent.resolved(sources[0]).then(lambda _: callback())
            case "catch":
                return agent.resolved(sources[0]).then(None, lambda _: callback())
            case "finally":
                return agent.resolved(sources[0]).finally_(callback)
            case "thenable":
                return agent.resolved(Thenable(callback))
            case "all":
                return agent.all(sources).then(lambda _: callback())
            case "race":
                return agent.race(sources).then(lambda _: callback())
        promise = Promise(agent)
        if call.kind == "reject":
            promise.reject(ScriptError(call.name))
        return promise

    def arm(self, timer: Task) -> None:
        self.stall()
        self.timers.arm(timer, self.now, self.crossing)

    def emit(self, event: str) -> None:
        for call in self.listeners[event][:]:
            self.listeners[event].remove(call)
            self.call_back(call)

    def emit_exit(self) -> None:
        if not self.is_exiting:
            self.is_exiting = True
            self.emit("onExit")

    def guard(self, action: Job) -> bool:
        """Whether it returned, rather than threw to the `uncaughtException` listener."""
        error = attempt(action)
        if error:
            self.raise_uncaught(error)
        return not error

    def raise_uncaught(self, error: object) -> None:
        if not self.program.catches:
            self.die()
        self.log(f"caught {error}")
        self.immediates.append(Task(SILENT_IMMEDIATE))

    def die(self) -> NoReturn:
        if not (self.is_exiting and self.code):
            self.code = FATAL_CODE
        attempt(self.emit_exit)
        raise ExitedError
