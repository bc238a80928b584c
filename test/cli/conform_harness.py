"""What the tests of `gyre --conform` share."""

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
