"""What the tests of --trace-loop and --why-alive share."""

import collections
import json
import re
import signal
import subprocess

from harness import GYRE, TIMEOUT, GyreTest

TWO_TIMERS = """\
setTimeout(() => {
  console.log('timeout1');
  process.nextTick(() => console.log('nextTick'));
});
setTimeout(() => console.log('timeout2'));
"""
SPIN = "setTimeout(() => {\n  console.log('ready');\n  for (;;);\n});"
WAIT = "setInterval(() => {}, 1e6);\nconsole.log('ready');"


def steps_of(text):
    """The lines of a text trace without their times, indented by depth."""
    steps = re.findall(r"^ *\d+\.\d\d  (.*)$", text, re.MULTILINE)
    return [re.sub(r", due at \d+ ms", "", step) for step in steps]


def starting(steps, *words):
    return [step.strip() for step in steps if step.strip().startswith(words)]


def records_of(page):
    return json.loads(re.search(r'id="records">(.*)</script>', page, re.DOTALL)[1])


class TraceTest(GyreTest):
    def steps(self, source, *options):
        run = self.run_script(source, "--trace-loop", *options)
        self.assertEqual(run.returncode, 0, run.stderr)
        return steps_of(run.stderr)

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def events(self):
        """The events of t.json, in which every slice must have ended."""
        events = json.loads(self.read("t.json"))["traceEvents"]
        types = collections.Counter(event["ph"] for event in events)
        self.assertEqual(types["B"], types["E"])
        return events

    def start(self, source, *options):
        """Returns once the script has printed a line."""
        process = subprocess.Popen(
            [GYRE, *options, self.write("script.cjs", source)],
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        self.assertEqual(process.stdout.readline(), "ready\n")
        return process

    def interrupt(self, process, number=signal.SIGINT):
        process.send_signal(number)
        self.assertEqual(process.wait(TIMEOUT), -number)
        return process.stderr.read()
