from pathlib import Path

from devtools.benchmarks.row import Row

HERE = Path(__file__).parent

ROWS = [
    Row(name, [HERE / script, *arguments], both_orderings=True)
    for name, script, *arguments in [
        ("ticks, chained", "chain.cjs", "tick", "3000000"),
        ("ticks, in bursts", "bursts.cjs", "tick", "3000", "1000"),
        ("ticks, mixed with promises", "ticks_and_promises.cjs", "1000000"),
        ("queueMicrotask, chained", "chain.cjs", "microtask", "2000000"),
        ("queueMicrotask, in bursts", "bursts.cjs", "microtask", "2000", "1000"),
        ("immediates, chained", "chain.cjs", "immediate", "200000"),
        ("immediates, in bursts", "bursts.cjs", "immediate", "1500", "1000"),
        ("timers, fired", "bursts.cjs", "timer", "20", "40000"),
        ("timers, set and cleared", "timers_cleared.cjs", "50", "10000"),
    ]
]
