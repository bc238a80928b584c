import shlex
from pathlib import Path

from conform_harness import ConformCase
from harness import GYRE

TESTS = {
    "parallel/test-flags.js": "// Flags: --expose-gc --no-warnings\n// Env: A=b\n"
    "gc(); require('assert').equal(process.env.A + process.execArgv.length, 'b2')",
    "parallel/test-options.js": "// Flags: --title=x\r\nrequire('assert').equal(process.title, 'x')",
    "parallel/test-skip.js": "console.log('1..0 # Skipped: no luck')",
    "parallel/test-throw.js": "throw new TypeError('broken')",
    "parallel/helper.js": "throw 1",
    "sequential/test-folder.js": "const fs = require('fs'), { NODE_TEST_DIR } = process.env;"
    "fs.mkdirSync(`${NODE_TEST_DIR}/mine`); fs.writeFileSync('used', NODE_TEST_DIR)",
    "common/index.js": "",
}


class NodeSuiteTest(ConformCase):
    def setUp(self):
        super().setUp()
        for name, source in TESTS.items():
            self.write(f"checkout/test/{name}", source)

    def suite(self, code, *arguments):
        return self.conform(code, "--suite=node", "checkout", *arguments)

    def test_the_summary_has_skips_and_a_pass_rate(self):
        report = self.suite(1)
        self.assertIn("FAIL parallel/test-throw.js\n", report)
        self.assertIn("Pass rate: 2 of 3 (66.6%)\n2 passed, 1 failed, 1 skipped\n", report)

    def test_a_list_names_the_tests(self):
        self.write("names", "\ufeff# Some.\r\ntest-skip.js\r\n\r\ntest/parallel/test-skip.js")
        self.assertIn("# SKIP no luck\n1..1\n", self.suite(0, "--list=names", "--tap"))

    def test_each_run_has_a_folder_that_is_then_removed(self):
        self.suite(0, "sequential", "--repeat=3")
        self.assertFalse(Path(self.read("checkout/used")).parent.exists())

    def test_update_writes_the_list_of_failures(self):
        self.suite(0, "--expected-failures=known", "--update")
        self.assertEqual(self.read("known"), "parallel/test-throw.js  # TypeError: broken\n")
        self.suite(0, "--expected-failures=known")

    def test_other_runtimes_get_the_flags(self):
        report = self.suite(0, "test-flags.js", f"--against={shlex.quote(GYRE)}")
        self.assertRegex(report, r"test-flags.js +pass +pass\n")

    def test_mistakes_are_named(self):
        self.assert_refused("has no test/common", "--suite=node", ".")
        self.assert_refused("has no test-x.js", "--suite=node", "checkout", "test-x.js")
        self.assert_refused("no suite 'nod'", "--suite=nod", "checkout")
        self.assert_refused("needs --expected-failures", "--suite=node", "--update", "checkout")
