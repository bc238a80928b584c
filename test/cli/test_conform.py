import json
import os
import signal
import subprocess

from conform_harness import ConformCase
from harness import GYRE, TIMEOUT


class ConformTest(ConformCase):
    def assert_counts(self, passed, failed, *options):
        result = self.gyre("--conform", *options, ".")
        summary = result.stdout.splitlines()[-1]
        self.assertEqual(summary, f"{passed} passed, {failed} failed", result.stdout)
        self.assertEqual(result.returncode, 1 if failed else 0)
        return result.stdout

    def test_a_case_runs_in_its_folder_in_the_ordering_of_its_file(self):
        source = """
            const isInFolder = [process.cwd(), process.env.PWD].every((path) => path === __dirname);
            console.log(process.env.GYRE_ORDERING, isInFolder);
        """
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

    def test_each_case_is_a_process_like_any_other(self):
        self.case(
            "a", "setTimeout(() => {}, 300); globalThis.leak = process.env.LEAK = 1", "exit 0"
        )
        source = """
            const { Worker } = require('worker_threads');
            const child = require('child_process').execFileSync(process.execPath, ['-p', 'process.ppid']);
            const empty = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);
            console.log(typeof leak, process.env.LEAK, Number(child) === process.pid);
            const ended = require('fs').statSync('started').mtimeMs;
            console.log(Date.now() - process.uptime() * 1000 > ended - 150);
            WebAssembly.compile(empty).then(() => new Worker('console.log("worker")', { eval: true }));
        """
        self.case("a2", "require('fs').writeFileSync('started', '')", "exit 0")
        self.case("b", source, "undefined undefined true\ntrue\nworker\nexit 0\n")
        self.conform(0, "--jobs=1", ".")

    def test_each_run_draws_other_random_numbers(self):
        self.case("a", "require('fs').appendFileSync('drawn', `${Math.random()} `)", "exit 0")
        self.conform(0, "--repeat=5", ".")
        self.assertEqual(len(set(self.read("drawn").split())), 10)

    def points(self, *options):
        lines = self.conform(0, "--tap", "--ordering=node", ".", *options).splitlines()
        return [line.split()[3] for line in lines if line.startswith("ok")]

    def test_filters_and_shards_choose_cases(self):
        for name in ["a+b", "c", "d/e", "f", "g"]:
            self.case(name, "", "exit 0")
        self.assertEqual(
            self.points("--filter=a+b", "--filter", "/[ef]"), ["./a+b.cjs", "./d/e.cjs", "./f.cjs"]
        )
        shards = [self.points(f"--shard={index}/3") for index in (1, 2, 3)]
        self.assertEqual([len(shard) for shard in shards], [2, 2, 1])
        self.assertCountEqual([name for shard in shards for name in shard], self.points())
        self.assert_refused("matches --filter", "--filter=zzz", ".")
        for shard in ["0/2", "3/2", "1", "1/2x", "", "-1/-1"]:
            self.assert_refused("--shard takes I/N", f"--shard={shard}", ".")

    def test_update_writes_one_file_or_one_for_each_ordering(self):
        self.write("new.cjs", "require('./helper.cjs'); process.exitCode = 3")
        self.write("helper.cjs", "console.log('hi')")
        self.case("split", "console.log(process.env.GYRE_ORDERING)", "old\nexit 0\n")
        self.case("right", "console.log(1)", "1\r\nexit 0")
        self.assertIn("2 passed, 0 failed, 4 updated", self.conform(0, "--update", "."))
        self.assertEqual(
            {path.name: path.read_bytes() for path in self.folder.glob("*.out")},
            {
                "new.out": b"hi\nexit 3\n",
                "right.out": b"1\r\nexit 0",
                "split.node.out": b"node\nexit 0\n",
                "split.phase.out": b"phase\nexit 0\n",
            },
        )
        self.assert_counts(6, 0)

    def test_update_keeps_what_it_cannot_know(self):
        self.case("hang", "for (;;);", "exit 0\n", "node.out")
        self.case("race", "", "a\nexit 0 (allowed)\nb\nexit 0 (allowed)\n", "node.out")
        report = self.conform(1, "--update", "--timeout=1", ".")
        self.assertEqual(report.count("Not updated"), 2)
        self.assertEqual(self.read("hang.node.out"), "exit 0\n")

    def test_against_shows_who_agrees(self):
        self.case("sub/a", "console.log('a')", "a\nexit 0\n", "node.out")
        self.case("sub/b", "console.log('b')", "c\nexit 0\n", "node.out")
        self.write("say.sh", "echo $1")
        report = self.conform(1, "--against=sh say.sh a", "--against", "sh say.sh 'b'", "sub")
        self.assertRegex(report, r"Case +gyre +sh say.sh a +sh say.sh 'b'\n")
        self.assertRegex(report, r"a.cjs \(node\) +pass +pass +fail\n")
        self.assertRegex(report, r"b.cjs \(node\) +fail +fail, differently +fail\n")
        self.assert_refused("found no program ./missing", "--against=./missing", "sub")
