"""The explorer on generated programs. GYRE_TEST_PROGRAMS sets how many."""

import os
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

from explore_harness import ORDERINGS, ExploreTest, outputs
from harness import ROOT

sys.path.append(str(ROOT / "tools"))

from devtools.differential.generator import generate
from devtools.differential.gyre import ANY_STALL
from devtools.differential.timings import possible_results

SEEDS = range(int(os.environ.get("GYRE_TEST_PROGRAMS", "9")))
REAL_RUNS = 12
# Dense in races, and within what the model knows of both orderings.
RACY = {"timeout": 4, "immediate": 2, "read": 2, "tick": 1, "then": 1, "clear": 1}


class GeneratedProgramsTest(ExploreTest):
    def write_program(self, program):
        return self.write("script" + program.suffix, program.script())

    def assert_explorer_agrees(self, program, ordering, max_stall):
        options = (f"--ordering={ordering}", f"--max-stall={max_stall}", "--max-time=600")
        report = self.explore(self.write_program(program), *options)
        self.assertTrue(report["complete"], report["summary"])
        found = {(each["stdout"], each["exitCode"]) for each in report["outcomes"]}
        self.assertEqual(found, possible_results(program, ordering, max_stall))

    def test_explorer_agrees_with_the_model(self):
        for seed in SEEDS:
            program = generate(seed, 5 + seed % 3, RACY, timed_events=6)
            for ordering in ORDERINGS:
                with self.subTest(seed=seed, ordering=ordering):
                    self.assert_explorer_agrees(program, ordering, max_stall=1 + seed % 2)

    def test_explorer_agrees_with_the_model_on_every_kind_of_call(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                self.assert_explorer_agrees(generate(seed), "phase", max_stall=1 + seed % 2)

    def test_real_runs_under_load_are_among_the_explored(self):
        for seed in SEEDS:
            ordering = f"--ordering={ORDERINGS[seed % 2]}"
            script = self.write_program(generate(seed, 4 + seed % 3, RACY, timed_events=6))
            with self.subTest(seed=seed), ThreadPoolExecutor(6) as load:
                report = self.explore(
                    script, ordering, f"--max-stall={ANY_STALL}", "--max-time=600"
                )
                self.assertTrue(report["complete"], report["summary"])
                runs = [load.submit(self.gyre, ordering, script) for _ in range(REAL_RUNS)]
                self.assertLessEqual({run.result().stdout for run in runs}, outputs(report))


if __name__ == "__main__":
    unittest.main()
