"""What the tests of `gyre --conform` share."""

import re

from harness import GyreTest


class ConformCase(GyreTest):
    def case(self, name, source, expected, extension="out"):
        self.write(f"{name}.cjs", source)
        self.write(f"{name}.{extension}", expected)

    def read(self, name):
        return (self.folder / name).read_text()

    def conform(self, code, *arguments):
        result = self.gyre("--conform", *arguments)
        self.assertEqual(result.returncode, code, result.stdout + result.stderr)
        return result.stdout

    def assert_refused(self, message, *arguments):
        result = self.gyre("--conform", *arguments)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn(message, result.stderr)


class OutsideSuiteCase(GyreTest):
    """Runs `suite` on the folder `checkout`."""

    suite = None

    def conform(self, *arguments):
        return self.gyre("--conform", f"--suite={self.suite}", "checkout", *arguments)

    def assert_results(self, passed, failures=()):
        run = self.conform()
        failed = re.findall(r"^FAIL (.*)$", run.stdout, re.MULTILINE)
        self.assertEqual(failed, list(failures), run.stdout + run.stderr)
        self.assertIn(f"{passed} passed, {len(failures)} failed", run.stdout)
        self.assertEqual(run.returncode, 1 if failures else 0)
