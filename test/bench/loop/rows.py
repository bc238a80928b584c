from pathlib import Path

from devtools.benchmarks.row import Group, Row, Size

HERE = Path(__file__).parent

PRIMITIVES = [
    ("ticks, chained", "chain.cjs", "tick", Size(6_000_000)),
    ("ticks, in bursts", "bursts.cjs", "tick", Size(6000), "1000"),
    ("ticks, mixed with promises", "ticks_and_promises.cjs", Size(1_500_000)),
    ("queueMicrotask, chained", "chain.cjs", "microtask", Size(10_000_000)),
    ("queueMicrotask, in bursts", "bursts.cjs", "microtask", Size(9000), "1000"),
    ("immediates, chained", "chain.cjs", "immediate", Size(500_000)),
    ("immediates, in bursts", "bursts.cjs", "immediate", Size(4000), "1000"),
    ("timers, fired", "bursts.cjs", "timer", Size(30), "40000"),
    ("timers, set and cleared", "timers_cleared.cjs", Size(130), "10000"),
]

EVERYDAY = [
    ("ticks, with arguments", "tickArguments", 4_000_000),
    ("ticks, of fresh closures", "tickClosures", 4_000_000),
    ("queueMicrotask, between awaits", "microtasksAndAwait", 3_000_000),
    ("immediates, with a socket open", "immediatesWithSocket", 400_000),
    ("immediates, awaited", "awaitedImmediates", 300_000),
    ("timers, of mixed short delays", "mixedDelays", 600_000),
    ("timers, cleared over 100,000 durations", "randomDurations", 400_000),
    ("timers, refreshed", "refreshed", 3_000_000),
]

ROWS = [
    *(
        Row(
            name,
            [HERE / script, *arguments],
            Group.PRIMITIVE,
            both_orderings=True,
            also_as_module=script == "chain.cjs",
        )
        for name, script, *arguments in PRIMITIVES
    ),
    *(
        Row(name, [HERE / "everyday.cjs", shape, Size(size)], Group.EVERYDAY, both_orderings=True)
        for name, shape, size in EVERYDAY
    ),
    Row("timers, pending", [HERE / "timers_pending.cjs", Size(100_000), "1000"]),
    *(
        Row(
            f"timers, a million pending, {label}",
            [HERE / "timers_pending.cjs", "1000000", durations],
            Group.MEMORY,
            both_orderings=True,
        )
        for label, durations in [("one duration", "1"), ("100,000 durations", "100000")]
    ),
]
