"""The rules of docs/loop.md and the bounds of docs/exploring.md, by brute force.

It shares no code or method with gyre: it tries every whole number of milliseconds at every point.
"""

from dataclasses import dataclass
from itertools import count, permutations


@dataclass(eq=False)
class Timer:
    call: object
    deadline: int
    serial: int
    crossing: int
    is_bonded: bool = False  # To the millisecond before its deadline.


class Run:
    def __init__(self, ordering, max_stall, choose):
        self.is_node = ordering == "node"
        self.max_stall = self.stall_left = max_stall
        self.choose = choose
        self.now = self.held_until = 0
        self.serials = count()
        self.crossing = 0
        self.close_pairs = {}  # Whether timers on either side of a millisecond's start are close.
        self.output, self.ticks, self.promises, self.immediates = [], [], [], []
        self.timers = []
        self.lists = {}  # For `node`: each delay's place in the order of lists.
        self.reads = []  # Each with the latest time that it may still be running.

    def run(self, main):
        self.make_calls(main)
        self.drain()
        self.timers_phase()
        while self.timers or self.immediates or self.reads:
            self.poll_phase()
            self.check_phase()
            self.timers_phase()
        return "".join(f"{name}\n" for name in self.output)

    def stall(self):
        lost = self.choose(range(self.stall_left + 1))
        self.now += lost
        self.stall_left -= lost

    def make_calls(self, calls):
        queues = {"tick": self.ticks, "promise": self.promises, "immediate": self.immediates}
        for call in calls:
            if call.kind == "timeout":
                self.stall()
                timer = Timer(call, self.now + call.delay, next(self.serials), self.crossing)
                timer.is_bonded = not self.is_node and self.is_close_to_last(timer)
                self.timers.append(timer)
                self.lists.setdefault(call.delay, (timer.deadline, timer.serial))
            elif call.kind == "clear":
                self.clear(call.target)
            elif call.kind == "read":
                self.reads.append((call, self.now + self.max_stall))
            else:
                queues[call.kind].append(call)

    def is_close_to_last(self, timer):
        last = (self.list_of(timer.call.delay) or [timer])[-1]
        if last.crossing != timer.crossing or last.deadline != timer.deadline - 1:
            return False
        if self.now not in self.close_pairs:
            self.close_pairs[self.now] = self.choose([False, True])
        return self.close_pairs[self.now]

    def last_runnable_deadline(self):
        deadline = self.now
        while any(timer.is_bonded and timer.deadline == deadline + 1 for timer in self.timers):
            deadline -= 1
        return deadline

    def clear(self, name):
        for timer in [each for each in self.timers if each.call.name == name]:
            self.timers.remove(timer)
            if not self.list_of(timer.call.delay):
                self.lists.pop(timer.call.delay)

    def list_of(self, delay):
        return [timer for timer in self.timers if timer.call.delay == delay]

    def call_back(self, call, drains):
        self.output.append(call.name)
        self.make_calls(call.body)
        if drains:
            self.drain()

    def drain(self):
        while self.ticks or self.promises:
            for queue in (self.ticks, self.promises):
                while queue:
                    self.call_back(queue.pop(0), drains=False)

    def timers_phase(self):
        if not self.timers:
            return
        self.stall()
        self.crossing += 1
        now = self.last_runnable_deadline()
        self.held_until = self.now + 1 if now < self.now else 0
        if self.is_node:
            while self.lists and min(self.lists.values())[0] <= now:
                self.run_list(min(self.lists, key=self.lists.get), now)
        else:
            while due := [timer for timer in self.timers if timer.deadline <= now]:
                self.fire(min(due, key=lambda timer: (timer.deadline, timer.serial)))
        self.drain()

    def run_list(self, delay, now):
        while (timers := self.list_of(delay)) and timers[0].deadline <= now:
            self.drain()
            if timers[0] in self.timers:
                self.fire(timers[0])
        if timers:
            self.lists[delay] = (timers[0].deadline, next(self.serials))
        else:
            self.lists.pop(delay, None)
        self.drain()

    def fire(self, timer):
        self.timers.remove(timer)
        self.call_back(timer.call, drains=False)

    def poll_phase(self):
        next_timer = min((timer.deadline for timer in self.timers), default=float("inf"))
        next_timer = max(next_timer, self.held_until)
        next_limit = min((limit for _, limit in self.reads), default=float("inf"))
        sleeps = not self.immediates and self.now < next_timer and self.now <= next_limit
        overdue = [read for read in self.reads if read[1] < self.now]
        batches = [
            batch
            for size in range(len(self.reads) + 1)
            for batch in permutations(self.reads, size)
            if all(read in batch for read in overdue)
            and (batch or not sleeps or next_timer <= next_limit)
        ]
        batch = self.choose(batches)
        if sleeps:
            wakings = range(self.now, min(next_timer, next_limit) + 1) if batch else [next_timer]
            self.now = self.choose(wakings)
            self.stall_left = self.max_stall
        for read in batch:
            self.reads.remove(read)
            self.crossing += 1
            self.call_back(read[0], drains=True)

    def check_phase(self):
        batch = self.immediates[:]
        self.immediates.clear()
        self.crossing += 1
        for call in batch:
            self.call_back(call, drains=self.is_node)
        self.drain()


def possible_outputs(main, ordering, max_stall):
    outputs = set()
    waiting = [[]]
    while waiting:
        answers = waiting.pop()
        given = []

        def choose(options, answers=answers, given=given):
            if len(given) < len(answers):
                given.append(answers[len(given)])
            else:
                waiting.extend([*given, other] for other in range(1, len(options)))
                given.append(0)
            return options[given[-1]]

        outputs.add(Run(ordering, max_stall, choose).run(main))
    return outputs
