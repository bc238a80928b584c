"""What the console and the report of an uncaught error do with terminals and standard error."""

import os
import pty
import subprocess

from harness import GYRE, TIMEOUT, GyreTest


class ConsoleTest(GyreTest):
    def on_terminal(self, source, **variables):
        """Everything that a script writes to a terminal."""
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        subprocess.run(
            [GYRE, self.write("script.cjs", source)],
            env={"TERM": "xterm-256color", **variables},
            stdout=terminal,
            stderr=terminal,
            timeout=TIMEOUT,
            check=False,
        )
        os.close(terminal)
        return os.read(screen, 4096).decode().replace("\r\n", "\n")

    def test_values_are_coloured_on_a_terminal(self):
        shown = self.on_terminal("console.log('text', 1, ['a'])")
        self.assertEqual(shown, "text \x1b[33m1\x1b[39m [ \x1b[32m'a'\x1b[39m ]\n")

    def test_the_environment_decides_on_colour(self):
        self.assertEqual(self.on_terminal("console.log(1)", NO_COLOR="1"), "1\n")
        forced = self.gyre("-e", "console.log(1)", env={"FORCE_COLOR": "1"})
        self.assertEqual(forced.stdout, "\x1b[33m1\x1b[39m\n")

    def test_an_uncaught_error_is_coloured_on_a_terminal(self):
        shown = self.on_terminal("throw Object.assign(new Error('x'), { code: 1 })")
        self.assertIn("code: \x1b[33m1\x1b[39m", shown)

    def test_a_failed_assertion_is_coloured_on_a_terminal(self):
        shown = self.on_terminal("require('assert').deepStrictEqual([1], [2])")
        self.assertIn("\x1b[32m+\x1b[39m   1\n\x1b[31m-\x1b[39m   2\n", shown)

    def test_the_caret_allows_for_wide_characters(self):
        result = self.run_script("\t'中文e\u0301'; 未定义;")
        self.assertEqual(result.stderr.splitlines()[2], "\t" + " " * 9 + "^^")

    def test_warnings_and_errors_go_to_standard_error(self):
        result = self.run_script(
            "console.warn(1); console.error(2); console.assert(0); console.info(3)"
        )
        self.assertEqual((result.stdout, result.stderr), ("3\n", "1\n2\nAssertion failed\n"))

    def test_trace_starts_at_its_caller(self):
        result = self.run_script("(function caller() { console.trace('here'); })()")
        self.assertRegex(result.stderr, r"^Trace: here\n    at caller \(")

    def test_debuglog_follows_node_debug(self):
        source = (
            "for (const name of ['db-read', 'net']) require('util').debuglog(name)('%d rows', 2)"
        )
        result = self.gyre("-e", source, env={"NODE_DEBUG": "other,DB*"})
        self.assertRegex(result.stderr, r"^DB-READ \d+: 2 rows\n$")
