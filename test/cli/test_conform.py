import json
import os
import signal
import subprocess

from harness import GYRE, TIMEOUT, GyreTest


class ConformTest(GyreTest):
    def case(self, name, source, expected, extension="out"):
        self.write(f"{name}.cjs", source)
        self.write(f"{name}.{extension}", expected)

    def assert_counts(self, passed, failed, *options):
        result = self.gyre("--conform", *options, ".")
        summary = result.stdout.splitlines()[-1]
        self.assertEqual(summary, f"{passed} passed, {failed} failed", result.stdout)
        self.assertEqual(result.returncode, 1 if failed else 0)
        return result.stdout

    def test_a_case_runs_in_its_folder_in_the_ordering_of_its_file(self):
        source = "console.log(process.env.GYRE_ORDERING, process.cwd() === __dirname)"
        self.case("sub/a", source, "phase true\nexit 0\n", "phase.out")
        self.case("sub/a", source, "node true\nexit 0\n", "node.out")
        self.assert_counts(2, 0)
        self.assert_counts(1, 0, "--ordering=node")

    def test_a_failure_shows_a_diff_and_stderr(self):
        source = "console.log('got'); console.error('why'); process.exitCode = 2"
        self.case("a", source, "wanted\nexit 0\n", "node.out")
        self.assertEqual(
            self.assert_counts(0, 1),
            "FAIL ./a.cjs (node)\n  - expected, + actual:\n    - wanted\n    - exit 0\n"
            "    + got\n    + exit 2\n  stderr:\n    why\n\n0 passed, 1 failed\n",
        )

    def test_a_crash_or_a_hang_ends_only_its_case(self):
        self.case("a", "process.kill(process.pid, 'SIGKILL')", "exit 0\n", "node.out")
        self.case("b", "for (;;);", "exit 0\n", "node.out")
        self.case("c", "process.exit(4)", "exit 4\n")
        report = self.assert_counts(2, 2, "--timeout=3", "--jobs=1")
        self.assertIn("ended by signal 9", report)
        self.assertIn("timed out", report)

    def test_repeat_counts_the_runs_that_fail(self):
        source = "fs = require('fs'); console.log(fs.existsSync('x')); fs.writeFileSync('x', '')"
        self.case("a", source, "false\nexit 0\n", "node.out")
        self.assertIn("2 of 3 runs failed", self.assert_counts(0, 1, "--repeat=3", "--jobs=1"))

    def test_a_racy_case_lists_its_results_as_text_or_json(self):
        outcomes = json.dumps([{"stdout": f"{word}\n", "exitCode": 0} for word in "甲乙"])
        for word in "甲乙丙":
            source = f"console.log('{word}')"
            self.case(f"text{word}", source, "甲\nexit 0 (allowed)\n乙\nexit 0 (allowed)\n")
            self.case(f"json{word}", source, f"\ufeff{outcomes}", "outcomes.json")
        self.assertNotRegex(self.assert_counts(8, 4), "FAIL .*[甲乙]")

    def test_a_malformed_expected_file_is_named(self):
        self.case("a", "", "no last line\n", "node.out")
        self.case("b", "", '[{"exitCode": 0}]', "node.outcomes.json")
        report = self.assert_counts(0, 2)
        self.assertIn("a.node.out must be", report)
        self.assertIn("b.node.outcomes.json must be", report)

    def test_finding_no_case_is_a_failure(self):
        self.write("fixture.js", "")
        for path, message in [(".", "no case"), ("fixture.js", "no expected"), ("x", "ENOENT")]:
            result = self.gyre("--conform", path)
            self.assertEqual(result.returncode, 1)
            self.assertIn(message, result.stderr)

    def test_ctrl_c_ends_the_cases_too(self):
        os.mkfifo(self.folder / "alive")
        self.case("a", "require('fs').openSync('alive', 'w'); for (;;);", "exit 0\n", "node.out")
        with (
            subprocess.Popen(
                [GYRE, "--conform", self.folder],
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509 (no threads here)
            ) as runner,
            (self.folder / "alive").open("rb") as held_by_the_case,
        ):
            runner.send_signal(signal.SIGINT)
            self.assertEqual(runner.wait(TIMEOUT), -signal.SIGINT)
            self.assertEqual(held_by_the_case.read(), b"")
