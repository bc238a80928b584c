"""--why-alive."""

import os
import signal

from trace_harness import SPIN, WAIT, TraceTest


class WhyAliveTest(TraceTest):
    def test_lists_what_holds_the_process_and_where_it_was_made(self):
        os.mkfifo(self.folder / "fifo")
        source = """\
            setInterval(() => {}, 60000);
            for (let i = 1; i <= 3; i++) setTimeout(() => {}, 1e6 * i);
            setTimeout(() => {}, 5e6).unref();
            clearTimeout(setTimeout(() => {}, 6e6));
            require('fs').readFile('fifo', () => {});
            require('fs').watch('.');
            require('fs').watch('.').unref();
            setImmediate(() => console.log('ready'));
        """
        report = self.interrupt(self.start(source, "--why-alive")).splitlines()
        self.assertEqual(
            [line for line in report if not line.startswith("  running")],
            [
                "gyre: the process is held open by:",
                "  timer      setInterval(60000 ms) from script.cjs:1",
                "  timer      3 × setTimeout from script.cjs:2",
                "  request    fs.readFile from script.cjs:5",
                "  handle     fs.watch from script.cjs:6",
            ],
        )

    def test_says_where_a_busy_script_is(self):
        report = self.interrupt(self.start(SPIN, "--why-alive"))
        self.assertIn("  running    setTimeout(1 ms) #1 from script.cjs:1", report)

    def test_a_listener_keeps_the_signal_until_it_is_removed(self):
        listen = "process.once('SIGINT', () => setTimeout(() => console.log('heard'), 1));"
        process = self.start(listen + WAIT, "--why-alive", "--trace-loop=t.json")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.stdout.readline(), "heard\n")
        report = self.interrupt(process)
        self.assertEqual(report.count("setInterval(1000000 ms) from script.cjs:1"), 2)
        self.assertIn("ended by SIGINT", self.events()[-1]["args"]["text"])

    def test_sigterm_gets_the_report_too(self):
        report = self.interrupt(self.start(WAIT, "--why-alive"), signal.SIGTERM)
        self.assertIn("setInterval(1000000 ms) from script.cjs:1", report)

    def test_is_silent_when_the_script_ends(self):
        run = self.run_script("setTimeout(() => console.log('a'))", "--why-alive")
        self.assertEqual((run.returncode, run.stdout, run.stderr), (0, "a\n", ""))
