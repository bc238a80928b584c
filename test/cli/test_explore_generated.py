"""The explorer on generated programs. GYRE_TEST_PROGRAMS sets how many."""

import os
import unittest
from concurrent.futures import ThreadPoolExecutor

from explore_harness import ORDERINGS, ExploreTest, outputs
from loop_model import possible_outputs
from loop_programs import generate, to_script

SEEDS = range(int(os.environ.get("GYRE_TEST_PROGRAMS", "9")))
REAL_RUNS = 12
# Longer than any stall of a real run, so that the bound excuses nothing.
ANY_STALL = 3_600_000


class GeneratedProgramsTest(ExploreTest):
    def test_explorer_agrees_with_the_model(self):
        for seed in SEEDS:
            main = generate(seed, size=5 + seed % 3)
            max_stall = 1 + seed % 3
            for ordering in ORDERINGS:
                with self.subTest(seed=seed, ordering=ordering):
                    options = (f"--ordering={ordering}", f"--max-stall={max_stall}")
                    report = self.explore_source(to_script(main), *options, "--max-time=600")
                    self.assertTrue(report["complete"], report["summary"])
                    self.assertEqual(outputs(report), possible_outputs(main, ordering, max_stall))

    def test_real_runs_under_load_are_among_the_explored(self):
        for seed in SEEDS:
            ordering = f"--ordering={ORDERINGS[seed % 2]}"
            script = self.write("script.cjs", to_script(generate(seed, size=4 + seed % 3)))
            with self.subTest(seed=seed), ThreadPoolExecutor(6) as load:
                report = self.explore(
                    script, ordering, f"--max-stall={ANY_STALL}", "--max-time=600"
                )
                self.assertTrue(report["complete"], report["summary"])
                runs = [load.submit(self.gyre, ordering, script) for _ in range(REAL_RUNS)]
                self.assertLessEqual({run.result().stdout for run in runs}, outputs(report))


if __name__ == "__main__":
    unittest.main()
