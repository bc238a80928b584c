"""--trace-loop in its text and JSON forms, and --why-alive. test/page has the page."""

import collections
import json
import os
import pty
import random
import re
import resource
import signal
import subprocess

from harness import GYRE, ROOT, TIMEOUT, GyreTest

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


def random_promise(generator, depth):
    """An expression that uses promises in some way, and logs as it goes."""
    log = f"console.log({generator.randrange(1000)})"
    if depth == 0:
        return generator.choice(
            ["Promise.resolve()", "Promise.reject()", "new Promise((go) => setImmediate(go))"]
        )
    one, two = (random_promise(generator, generator.randrange(depth)) for _ in range(2))
    return generator.choice(
        [
            f"{one}.then(() => {log})",
            f"{one}.catch(() => ({log}, {two}))",
            f"{one}.finally(() => {log})",
            f"Promise.all([{one}, {two}])",
            f"Promise.race([{one}, 1, {two}])",
            f"new Promise((go) => go({one}))",
            f"new Promise((go) => queueMicrotask(() => go({log})))",
            f"(async () => {{ await 1; {log}; await {one}; {log}; return {two}; }})()",
            f"(async () => {{ await {{ then: (go) => go({one}) }}; {log}; }})()",
            f"Array.fromAsync((async function* () {{ yield {one}; {log}; }})())",
        ]
    )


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


class TextTest(TraceTest):
    def test_phase_ordering_drains_after_both_timers(self):
        steps = self.steps(TWO_TIMERS)
        first = steps.index("  timers")
        self.assertEqual(
            steps[first:],
            [
                "  timers",
                "    run setTimeout(1 ms) #1 from script.cjs:1",
                "      stdout: timeout1",
                "      queue nextTick #3 from script.cjs:3",
                "    run setTimeout(1 ms) #2 from script.cjs:5 (still waiting for a drain: 1 tick)",
                "      stdout: timeout2",
                "    drain: 1 tick",
                "      run nextTick #3 from script.cjs:3",
                "        stdout: nextTick",
                "exit: nothing keeps the loop alive",
                "the process ends with code 0",
            ],
        )

    def test_node_ordering_drains_between_the_timers(self):
        self.assertEqual(
            starting(self.steps(TWO_TIMERS, "--ordering=node"), "run", "drain"),
            [
                "run script",
                "run setTimeout(1 ms) #1 from script.cjs:1",
                "drain: 1 tick",
                "run nextTick #3 from script.cjs:3",
                "run setTimeout(1 ms) #2 from script.cjs:5",
            ],
        )

    def test_promise_jobs_are_queued_when_v8_queues_them(self):
        source = """\
            let go;
            new Promise((resolve) => { go = resolve; }).then(() => {});
            (async () => { await 1; go(); return Promise.resolve(); })();
            queueMicrotask(() => {});
        """
        self.assertEqual(
            self.steps(source)[1:-2],
            [
                "  run script",
                "    queue await #1 from script.cjs:3",
                "    queue queueMicrotask #2 from script.cjs:4",
                "  drain: 2 promise jobs",
                "    run await #1 from script.cjs:3",
                "      queue then #3 from script.cjs:2",
                "      queue adopt a promise #4 from script.cjs:3",
                "    run queueMicrotask #2 from script.cjs:4",
                "    run then #3 from script.cjs:2",
                "    run adopt a promise #4 from script.cjs:3",
                "      queue take the adopted result #5 from script.cjs:3",
                "    run take the adopted result #5 from script.cjs:3",
            ],
        )

    def test_a_read_runs_in_poll_and_its_immediate_in_check(self):
        steps = self.steps("require('fs').readFile(__filename,\n() => setImmediate(() => {}));")
        self.assertIn("kept alive by fs.readFile #1 from script.cjs:1", steps)
        self.assertRegex(
            "\n".join(steps),
            r"\n  poll.*\n    run fs.readFile #1 from script.cjs:1 \(took .* on the pool\)\n"
            r"      queue setImmediate #2 from script.cjs:2\n  check\n    run setImmediate #2",
        )

    def test_idle_turns_fold_into_the_time_blocked(self):
        text = "\n".join(self.steps("setTimeout(() => {}, 500);"))
        idle = re.findall(r"turns? 1.*: idle, blocked in poll for ([\d.]+) ms", text)
        self.assertEqual(len(idle), 1, text)
        self.assertGreater(float(idle[0]), 100)

    def test_cancelled_and_unreferenced_tasks_do_not_hold_the_loop(self):
        source = """\
            clearTimeout(setTimeout(() => {}, 50));
            setInterval(() => {}, 1e6).unref();
            setImmediate(() => {});
        """
        self.assertEqual(
            starting(self.steps(source), "cancel", "unref", "kept"),
            [
                "cancel setTimeout(50 ms) #1 from script.cjs:1",
                "unref setInterval(1000000 ms) #2 from script.cjs:2",
                "kept alive by setImmediate #3 from script.cjs:3",
            ],
        )

    def test_what_gyre_schedules_by_itself_has_the_site_of_its_cause(self):
        steps = self.steps("\nsetImmediate(process.nextTick, () => {});")
        self.assertIn("run nextTick #2 from script.cjs:2, indirectly", starting(steps, "run"))

    def test_compression_is_named_as_the_script_calls_it(self):
        steps = self.steps("require('zlib').gzip('a', () => {});")
        self.assertIn("    start zlib.gzip #1 from script.cjs:1 (on the thread pool)", steps)

    def test_a_handle_closes_in_the_close_phase(self):
        steps = self.steps("const watcher = require('fs').watch('.');\nwatcher.close();")
        self.assertIn("    open fs.watch #1 from script.cjs:1", steps)
        self.assertEqual(
            steps[steps.index("    closed fs.watch #1 from script.cjs:1") - 1], "  close"
        )

    def test_a_module_runs_inside_a_drain(self):
        module = self.write("a.mjs", "process.nextTick(() => {});\nawait 0;")
        self.assertEqual(
            starting(steps_of(self.gyre("--trace-loop", module).stderr), "run")[1:],
            [
                "run a promise job of gyre's own",
                "run await #2 from a.mjs:2 (ticks wait for the last job)",
                "run nextTick #1 from a.mjs:1",
            ],
        )

    def test_a_flood_folds_but_its_count_and_output_stay(self):
        for schedule in ("process.nextTick", "setImmediate", "queueMicrotask"):
            with self.subTest(schedule):
                steps = self.steps(
                    f"let n = 0; const go = () => {schedule}(() => "
                    "++n < 30000 ? go() : console.log('done')); go();"
                )
                self.assertLess(len(steps), 5000)
                folded = sum(map(int, re.findall(r"ran (\d+) ", "\n".join(steps))))
                self.assertEqual(folded + len(starting(steps, "run")) - 1, 30000)
                self.assertEqual(starting(steps, "stdout"), ["stdout: done"])

    def test_it_streams_while_the_loop_waits(self):
        process = self.start(WAIT, "--trace-loop")
        line = next(line for line in process.stderr if "kept alive" in line)
        self.assertIn("setInterval(1000000 ms) #1 from script.cjs:1", line)

    def test_redirected_output_is_copied_as_plain_lines_and_left_unchanged(self):
        run = self.run_script(r"console.log('a\n\x1b[2Jb'); console.error('c')", "--trace-loop")
        self.assertEqual(run.stdout, "a\n\x1b[2Jb\n")
        self.assertIn("stdout: a\n", run.stderr)
        self.assertIn("stdout: \\u001b[2Jb\nc\n", run.stderr)

    def test_output_shows_once_and_in_place_on_a_terminal(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = [
            GYRE,
            "--trace-loop",
            "-e",
            "process.nextTick(() => console.log('hello'))",
        ]
        environment = {**os.environ, "NO_COLOR": "1"}
        subprocess.run(command, stdout=theirs, stderr=theirs, env=environment, check=True)
        text = ""
        while "the process ends" not in text:
            text += os.read(ours, 4096).decode()
        os.close(theirs)
        self.assertRegex(text, r"run nextTick #1 from \[eval\]:1\r\nhello\r\n")
        self.assertEqual(text.count("hello"), 1)

    def test_a_text_file_has_both_streams(self):
        run = self.run_script("console.log('a'); console.error('b')", "--trace-loop=t.txt")
        self.assertEqual((run.stdout, run.stderr), ("a\n", "b\n"))
        steps = steps_of(self.read("t.txt"))
        self.assertEqual(starting(steps, "std"), ["stdout: a", "stderr: b"])


class OrderingTest(TraceTest):
    def test_every_ordering_case_passes_when_traced(self):
        scripts = sorted((ROOT / "test" / "ordering").glob("*.[cm]js"))
        self.assertGreater(len(scripts), 50)
        for script in scripts:
            for ordering in ("phase", "node"):
                with self.subTest(script=script.name, ordering=ordering):
                    files = (
                        script.with_suffix(f".{ordering}.out"),
                        script.with_suffix(".out"),
                    )
                    for expected in [file for file in files if file.exists()][:1]:
                        run = self.gyre("--trace-loop=t.json", f"--ordering={ordering}", script)
                        result = f"{run.stdout}exit {run.returncode}\n"
                        self.assertEqual(result, expected.read_text(encoding="utf-8"))
                        self.events()

    def test_generated_promise_programs_keep_their_order_and_are_foretold(self):
        generator = random.Random(1)
        source = "\n".join(f"{random_promise(generator, 4)}.catch(() => {{}});" for _ in range(150))
        plain = self.run_script(source)
        self.assertGreater(len(plain.stdout.split()), 100)
        self.assertEqual(self.run_script(source, "--trace-loop=t.json").stdout, plain.stdout)
        jobs = [e for e in self.events() if e.get("cat") == "flow" and e["name"] != "setImmediate"]
        queued, ran = ([job["id"] for job in jobs if job["ph"] == end] for end in "sf")
        self.assertEqual(queued, ran)


class DriverTest(TraceTest):
    def test_times_are_on_the_virtual_clock(self):
        run = self.run_script("setTimeout(() => {}, 3600000)", "--trace-loop", "--virtual-time")
        self.assertRegex(run.stderr, r"\n360\d{4}\.\d\d +run setTimeout")

    def test_each_explored_schedule_replays_under_a_trace(self):
        source = """
            setTimeout(() => console.log('timeout'));
            setImmediate(() => console.log('immediate'));
            require('fs').readFile(__filename, () => console.log('read'));
        """
        outcomes = json.loads(self.run_script(source, "--explore", "--json").stdout)["outcomes"]
        self.assertGreater(len(outcomes), 2)
        for outcome in outcomes:
            schedule = f"--schedule={outcome['schedule']}"
            printed = [f"stdout: {line}" for line in outcome["stdout"].splitlines()]
            self.assertEqual(starting(self.steps(source, schedule), "stdout"), printed)
            self.run_script(source, schedule, "--trace-loop=t.json")
            self.assertIn("work", [event.get("cat") for event in self.events()])
            edges = [event["ts"] for event in self.events() if event["ph"] in "BE"]
            self.assertEqual(edges, sorted(set(edges)))


class JsonTest(TraceTest):
    def test_flows_lead_from_scheduling_through_the_pool_to_the_callback(self):
        source = "require('fs').readFile(__filename, () => Promise.resolve().then(() => {}));"
        self.run_script(source, "--trace-loop=t.json")
        events = self.events()
        flows = [event for event in events if event.get("cat") == "flow"]
        self.assertEqual(
            [(event["name"], event["ph"]) for event in flows],
            [("fs.readFile", step) for step in "stf"] + [("then", step) for step in "sf"],
        )
        self.assertEqual(len({event["id"] for event in flows}), 2)
        self.assertEqual(flows, sorted(flows, key=lambda event: event["ts"]))

        threads = {e["tid"]: e["args"]["name"] for e in events if e.get("name") == "thread_name"}
        work, run = (e for e in events if e.get("name") == "fs.readFile" and e["ph"] in "XB")
        self.assertEqual(threads[work["tid"]], "thread pool 1")
        self.assertEqual(threads[run["tid"]], "event loop")
        self.assertEqual(run["args"]["site"], "script.cjs:1")

    def test_a_flood_is_kept_whole(self):
        self.run_script("for (let i = 0; i < 500; i++) setImmediate(Date)", "--trace-loop=t.json")
        runs = [e for e in self.events() if e["ph"] == "B" and e["name"] == "setImmediate"]
        self.assertEqual(len(runs), 500)

    def test_any_bytes_make_valid_text(self):
        source = r"""
            for (const bytes of [[0x22, 0x5c, 0, 0xff, 0xe4], [0xb8, 0xad], [0xe4]]) {
              process.stdout.write(new Uint8Array(bytes));
            }
        """
        command = [GYRE, "--trace-loop=t.json", self.write('中"\n.cjs', source)]
        subprocess.run(command, cwd=self.folder, stdout=subprocess.DEVNULL, check=True)
        output = [e["args"]["text"] for e in self.events() if e.get("name") == "stdout"]
        self.assertEqual("".join(output), '"\\\0\ufffd中\ufffd')


class FileTest(TraceTest):
    def test_the_file_is_whole_after_any_exit(self):
        endings = {
            "process.exit(3)": 3,
            "throw new Error('x')": 1,
            "Promise.reject(1)": 1,
        }
        for ending, code in endings.items():
            with self.subTest(ending):
                source = f"setTimeout(() => process.nextTick(() => {{ {ending} }}));"
                self.assertEqual(self.run_script(source, "--trace-loop=t.json").returncode, code)
                last = f"the process ends with code {code}"
                self.assertEqual(self.events()[-1]["args"]["text"], last)
                self.run_script(source, "--trace-loop=t.html")
                self.assertEqual(records_of(self.read("t.html"))[-1]["text"], last)

    def test_the_file_is_whole_after_ctrl_c(self):
        scripts = {
            "in poll": WAIT,
            "spinning": SPIN,
            "starving": "console.log('ready'); (function f() { process.nextTick(f); })();",
            "in a system call": "console.log('ready'); require('fs').readFileSync(0);",
        }
        for name, source in scripts.items():
            with self.subTest(name):
                self.assertEqual(self.interrupt(self.start(source, "--trace-loop=t.json")), "")
                self.assertIn("ended by SIGINT", self.events()[-1]["args"]["text"])

    def test_the_file_is_valid_even_after_sigkill(self):
        self.interrupt(self.start(SPIN, "--trace-loop=t.html"), signal.SIGKILL)
        self.assertEqual(records_of(self.read("t.html"))[-1]["text"], "ready\n")

    def test_ctrl_c_works_when_nothing_reads_the_trace(self):
        source = "console.log('ready'); for (;;) console.error('x'.repeat(1e5));"
        self.interrupt(self.start(source, "--trace-loop", "--why-alive"))

    def test_a_bad_file_is_refused_before_the_script_runs(self):
        script = self.write("script", "console.log('ran')")
        reasons = {
            "missing/t.json": "no such file or directory",
            "app.js": "its name must end in .json, .html, .txt or .log",
            "./script": "it is the script",
        }
        for path, reason in reasons.items():
            run = self.gyre(f"--trace-loop={path}", script)
            self.assertEqual((run.returncode, run.stdout), (9, ""))
            self.assertIn(f"cannot write the trace to {path}: {reason}", run.stderr)
        self.assertEqual(list(self.folder.iterdir()), [script])
        self.assertEqual(self.read("script"), "console.log('ran')")

    def test_a_failed_write_ends_the_trace_but_not_the_script(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

        run = subprocess.run(
            [
                GYRE,
                "--trace-loop=t.json",
                "-e",
                "for (let i = 0; i < 99; i++) console.log(i)",
            ],
            cwd=self.folder,
            preexec_fn=limit_file_size,
            capture_output=True,
            encoding="utf-8",
            check=True,
        )
        self.assertEqual(len(run.stdout.split()), 99)
        self.assertEqual(run.stderr.count("the trace in t.json stops early: EFBIG"), 1)
        self.assertGreater(len(json.loads(self.read("t.json"))["traceEvents"]), 10)

    def test_a_second_process_does_not_write_over_the_first(self):
        first = self.start(WAIT, "--trace-loop=t.json")
        self.gyre("--trace-loop=t.json", "-e", "0")
        self.interrupt(first)
        self.assertEqual(self.events()[0]["pid"], first.pid)
        self.assertEqual(len(list(self.folder.glob("t.*.json"))), 1)

    def test_promises_are_not_kept_from_the_collector(self):
        source = """
            (async () => {
              const watched = new WeakRef(Promise.resolve().then(() => {}));
              for (let i = 0; i < 3; i++) await new Promise((resolve) => setImmediate(resolve));
              gc();
              console.log(watched.deref());
            })();
        """
        self.assertEqual(
            self.run_script(source, "--trace-loop", "--expose-gc").stdout, "undefined\n"
        )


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
