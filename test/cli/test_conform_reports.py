import os
import pty
import subprocess
from xml.etree import ElementTree

from conform_harness import ConformCase
from harness import GYRE, TIMEOUT


class ReportTest(ConformCase):
    def setUp(self):
        super().setUp()
        noise = (
            r"process.stdout.write(Buffer.from('<&]]>\0\x1b\xff\xef\xbf\xbe\nok 9\n', 'latin1'))"
        )
        self.case('a <&"> # SKIP\n', noise, "exit 0", "node.out")
        self.case("b", "", "exit 0", "node.out")
        self.case("c", "", "exit 1", "node.out")
        self.write("known", "c.cjs not <yet>")

    def test_junit_is_well_formed_whatever_a_case_prints(self):
        report = self.conform(1, "--junit=r.xml", "--expected-failures=known", ".")
        self.assertTrue(report.endswith("1 passed, 1 failed, 1 expected failure\n"))
        suite = ElementTree.parse(self.folder / "r.xml").getroot()[0]
        self.assertEqual([suite.get(n) for n in ("tests", "failures", "skipped")], ["3", "1", "1"])
        self.assertEqual(suite[0].get("name"), './a <&"> # SKIP\\n.cjs (node)')
        self.assertIn("<&]]>\\x00\\x1b\ufffd\\ufffe", suite[0].findtext("failure"))
        self.assertEqual(suite[2][0].get("message"), "expected failure: not <yet>")

    def test_tap_has_one_point_for_each_case(self):
        report = self.conform(1, "--reporter=tap", "--expected-failures=known", ".")
        self.assertEqual(
            [line for line in report.splitlines() if not line.startswith("#")],
            [
                "TAP version 13",
                'not ok 1 - ./a <&"> \\# SKIP\\\\n.cjs (node)',
                "ok 2 - ./b.cjs (node)",
                "not ok 3 - ./c.cjs (node) # TODO not <yet>",
                "1..3",
            ],
        )

    def test_a_report_that_cannot_be_written_is_an_error(self):
        self.assert_refused("ENOENT", "--junit=missing/r.xml", "b.cjs")
        self.assert_refused("ENOSPC", "--tap=/dev/full", "b.cjs")
        self.assert_refused("share stdout", "--tap", "--junit", "b.cjs")
        self.assert_refused("text, tap or junit", "--reporter=x", "b.cjs")

    def test_only_a_terminal_shows_progress(self):
        self.assertEqual(self.gyre("--conform", "b.cjs").stderr, "")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        subprocess.run(
            [GYRE, "--conform", self.folder / "b.cjs"],
            env={**os.environ, "TERM": "xterm"},
            stdout=subprocess.DEVNULL,
            stderr=terminal,
            timeout=TIMEOUT,
            check=True,
        )
        self.assertIn(b"[0/1] 0 failed", os.read(screen, 1000))


class ExpectedFailuresTest(ConformCase):
    def setUp(self):
        super().setUp()
        self.case("s/good", "", "exit 0")
        self.case("s/bad one", "", "exit 1")

    def run_with(self, code, text, *options):
        self.write("known", text)
        return self.conform(code, "--expected-failures=known", *options, "s")

    def test_a_listed_failure_passes_the_run_however_it_is_written(self):
        for text in [
            "s/bad one.cjs why",
            "\ufeff# x\r\n\r\nbad one.cjs: why\r\n",
            "./s/bad one.cjs\twhy",
        ]:
            self.assertEqual(self.run_with(0, text), "2 passed, 0 failed, 2 expected failures\n")
        self.assertIn("FAIL s/bad one.cjs (node)", self.run_with(1, "bad one.cjs (phase) # why"))

    def test_an_unexpected_pass_fails_the_run_unless_flaky(self):
        report = self.run_with(1, "good.cjs # why", "--filter=good")
        self.assertIn("UNEXPECTED PASS s/good.cjs (node)", report)
        self.run_with(0, "good.cjs # [flaky] why", "--filter=good")

    def test_stale_entries_are_told_but_not_those_filtered_out(self):
        report = self.run_with(0, "bad one.cjs # why\ngone.cjs # why", "--filter=good")
        self.assertEqual(report, "STALE known:2: gone.cjs names no case\n2 passed, 0 failed\n")

    def test_a_bad_file_is_refused(self):
        self.assert_refused("ENOENT", "--expected-failures=known", "s")
        self.write("known", "\ngood.cjs\n")
        self.assert_refused("known:2: good.cjs needs a reason", "--expected-failures=known", "s")
        self.write("known", "good.cjs why".encode("utf-16"))
        self.assert_refused("must be UTF-8", "--expected-failures=known", "s")

    def test_update_keeps_comments_and_reasons(self):
        self.write("s/good.node.out", "exit 1")
        self.run_with(0, "# note\ngood.cjs mine\ngone.cjs x\nbad one.cjs (node): kept", "--update")
        self.assertEqual(
            self.read("known"),
            "# note\ngood.cjs (node)  # mine\nbad one.cjs (node): kept\n"
            "s/bad one.cjs (phase)  # differs from the expected result\n",
        )
        self.conform(0, "--expected-failures=known", "s")
