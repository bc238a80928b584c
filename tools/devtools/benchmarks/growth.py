"""What ten times the work costs, in time and memory beyond those of starting."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from devtools.benchmarks.report import print_table
from devtools.benchmarks.sampling import Line, Sampler, with_progress
from devtools.benchmarks.variants import Variant

FACTOR = 10
# Allows for noise.
MOST_GROWTH = 12
# A smaller cost, in milliseconds or MiB, cannot be told from none.
LEAST_COST = 1.0
# For a row that seems to grow too fast.
CONFIRMING_RUNS = 3


@dataclass(frozen=True)
class Growth:
    start_up: Line
    small: Line
    large: Line

    def factors(self, runtime: str) -> list[float]:
        """Of time and of memory. Empty if the runtime failed."""
        lines = (self.start_up, self.small, self.large)
        if any(runtime not in line.working for line in lines):
            return []
        times = [line.times[runtime] for line in lines]
        peaks = [line.peaks[runtime] for line in lines]
        return [
            max(large - base, LEAST_COST) / max(small - base, LEAST_COST)
            for base, small, large in (times, peaks)
        ]

    @property
    def is_steep(self) -> bool:
        return max(self.factors("gyre"), default=float("inf")) > MOST_GROWTH

    def cells(self, runtimes: Sequence[str]) -> list[str]:
        sizes = (self.small, self.large)
        figures = [line.times.get("gyre") for line in sizes]
        figures += [line.peaks.get("gyre") for line in sizes]
        for runtime in runtimes:
            figures += self.factors(runtime) or [None, None]
        return ["failed" if figure is None else f"{figure:.1f}" for figure in figures]


def compare_sizes(variant: Variant, sampler: Sampler, start_up: Line) -> list[Growth]:
    small = sampler.measure(variant)
    large = sampler.measure(replace(variant, scale=variant.scale * FACTOR))
    return [Growth(start_up, *pair) for pair in zip(small, large, strict=True)]


def measure_growth(
    variants: Sequence[Variant], sampler: Sampler, start_up: Line
) -> tuple[list[Line], list[str]]:
    """Prints a table. Returns the lines measured, and the names of those that grow too fast."""
    growths = []
    for variant in with_progress(variants):
        some = compare_sizes(variant, sampler, start_up)
        if sampler.runs < CONFIRMING_RUNS and any(growth.is_steep for growth in some):
            some = compare_sizes(variant, replace(sampler, runs=CONFIRMING_RUNS), start_up)
        growths += some

    heading = ["Row", "ms", f"ms at {FACTOR}x", "MiB", f"MiB at {FACTOR}x"]
    heading += [f"{one.title} {cost}" for one in sampler.runtimes for cost in ("time", "memory")]
    names = [runtime.name for runtime in sampler.runtimes]
    rows = [[one.small.name, *one.cells(names), "steep" if one.is_steep else ""] for one in growths]
    print_table([[*heading, "Verdict"], *rows])
    lines = [line for growth in growths for line in (growth.small, growth.large)]
    return lines, [growth.small.name for growth in growths if growth.is_steep]
