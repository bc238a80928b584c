"""The REPL, through a pipe and on a pseudo-terminal."""

import os
import pty
import select
import stat
import subprocess
import termios

from harness import GYRE, TIMEOUT, GyreTest


class PipedReplTest(GyreTest):
    def answers(self, *lines):
        result = self.gyre("-i", stdin="\n".join(lines) + "\n")
        self.assertEqual((result.stderr, result.returncode), ("", 0))
        shown = result.stdout.splitlines()[2:]
        return [text for line in shown if (text := line.lstrip(">| "))]

    def test_input_spans_lines(self):
        self.assertEqual(
            self.answers("{ a: 1,", "b: 2 }", "`x", "y`", "try { 3 }", "finally {}", "(", ".break"),
            ["{ a: 1, b: 2 }", "'x\\ny'", "3"],
        )

    def test_declarations_outlive_await(self):
        self.assertEqual(
            self.answers(
                "const { a, b: [c] } = await { a: 1, b: [2] }; function f() { return a }",
                "class K {}; for (var i of [await 7]); var j = 8",
                "[a, c, f(), K.name, i, j]",
                "(await import('node:path')).sep + require('path').sep + path.sep",
            ),
            ["undefined", "undefined", "[ 1, 2, 1, 'K', 7, 8 ]", "'///'"],
        )

    def test_errors_do_not_end_it(self):
        self.assertEqual(
            self.answers(
                "nope",
                "_error.name",
                "throw null",
                "await Promise.reject(4)",
                "await new Promise((r) => setTimeout(() => { setTimeout(r, 1, 6); throw 5 }))",
            ),
            [
                "Uncaught ReferenceError: nope is not defined",
                "'ReferenceError'",
                *["Uncaught null", "Uncaught 4", "Uncaught 5", "6"],
            ],
        )

    def test_save_load_and_exit(self):
        self.answers("let n = 2", "n * 3", ".save kept.js")
        self.assertEqual(self.answers(".load kept.js", "n", ".exit", "9"), ["6", "2"])

    def test_completion_runs_no_code(self):
        result = self.run_script(
            """const server = require('repl').start({ prompt: '', ignoreUndefined: true });
               server.write(`const run = () => console.log('ran');
                 const o = { get g() { run() }, p: new Proxy({}, { ownKeys: run }), q: { xy: 1 } }\n`);
               for (const line of ['o.g.', 'o.p.', 'run().', 'run().x', 'f(o["q"].x', 'fs.readli'])
                 server.complete(line, (_, [found]) => console.log(found.join()))"""
        )
        self.assertEqual(result.stdout, '\n\n\n\no["q"].xy\nfs.readlink,fs.readlinkSync\n')

    def test_an_embedded_repl_takes_only_its_own_errors(self):
        result = self.run_script(
            """const input = new (require('stream').PassThrough)();
               require('repl').start({ input, prompt: '' })
                 .write('void setImmediate(() => { throw 1 }), void Promise.reject(Error(2))\\n');
               setImmediate(() => setImmediate(() => { throw new Error('host') }))"""
        )
        self.assertEqual(result.stdout, "undefined\nUncaught Error: 2\nUncaught 1\n")
        self.assertIn("Error: host", result.stderr)

    def test_a_late_loop_gets_every_line(self):
        self.write("lines", "line\n" * 50000)
        result = self.run_script(
            """const input = require('fs').createReadStream('lines');
               const lines = require('readline').createInterface({ input });
               input.once('pause', async () => console.log((await Array.fromAsync(lines)).length))"""
        )
        self.assertEqual(result.stdout, "50000\n")


class Session:
    def __init__(self, test, **env):
        self.test = test
        self.screen, device = pty.openpty()
        test.addCleanup(os.close, self.screen)
        test.addCleanup(os.close, device)
        termios.tcsetwinsize(self.screen, (24, 80))
        self.child = subprocess.Popen(
            ["setsid", "--ctty", GYRE],
            cwd=test.folder,
            env={"TERM": "xterm", "NO_COLOR": "1", "HOME": str(test.folder), **env},
            stdin=device,
            stdout=device,
            stderr=device,
        )
        test.addCleanup(self.child.wait)
        test.addCleanup(self.child.kill)
        self.type("", "> ")

    def type(self, keys, *expected):
        os.write(self.screen, keys.encode())
        for text in expected:
            data = b""
            while not data.endswith(text.encode()):
                self.test.assertTrue(select.select([self.screen], [], [], TIMEOUT)[0], data)
                data += os.read(self.screen, 1)

    def end(self, keys="\x04"):
        self.type(keys)
        self.test.assertEqual(self.child.wait(TIMEOUT), 0)


class TerminalReplTest(GyreTest):
    def test_ctrl_c(self):
        session = Session(self)
        session.type("junk\x0340 + 2\r", "\n42\r", "> ")
        session.type("console.log(6 * 9); for (;;);\r", "54")
        session.type("\x03", "interrupted", "> ")
        session.type("await new Promise(() => {})\r\x03", "interrupted", "> ")
        session.type("\x03", "To exit")
        session.end("\x03")

    def test_completion_and_editor(self):
        session = Session(self)
        session.type("Math.sq\t", "sqrt")
        session.type("(81)\r", "\n9\r", "> ")
        session.type(".editor\r[1]\r.concat(2)\x04", "[ 1, 2 ]", "> ")
        session.end()

    def test_two_sessions_share_a_private_history(self):
        first, second = Session(self), Session(self)
        for session, number in [(first, 1), (second, 2), (first, 3)]:
            session.type(f"{number} * 11\r", f"\n{number * 11}\r", "> ")
        first.end()
        second.end()
        history = self.folder / ".gyre_repl_history"
        self.assertEqual(history.read_text(), "3 * 11\n2 * 11\n1 * 11")
        self.assertEqual(stat.S_IMODE(history.stat().st_mode), 0o600)
        Session(self).type("\x1b[A\x1b[A\r", "\n22\r")

    def test_history_moves_or_is_off(self):
        for path, files in [("", []), ("missing/file", []), ("moved", ["moved"])]:
            session = Session(self, GYRE_REPL_HISTORY=path)
            session.type("1 + 1\r", "\n2\r", "> ")
            session.end()
            self.assertEqual([file.name for file in self.folder.iterdir()], files)
