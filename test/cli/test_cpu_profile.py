"""--cpu-prof."""

import json
import signal
import subprocess

from harness import GYRE, TIMEOUT, GyreTest

BUSY = "function busy() { for (const end = Date.now() + 30; Date.now() < end; ); }\n"
NAMED = ("--cpu-prof", "--cpu-prof-name=p.cpuprofile")


class CpuProfileTest(GyreTest):
    def take(self, path="p.cpuprofile"):
        """Checks the structure of a profile, removes it and returns its call frames."""
        path = self.folder / path
        profile = json.loads(path.read_bytes())
        path.unlink()
        self.assertEqual(list(profile), ["nodes", "startTime", "endTime", "samples", "timeDeltas"])
        nodes = profile["nodes"]
        ids = [node["id"] for node in nodes]
        children = [child for node in nodes for child in node.get("children", [])]
        self.assertCountEqual(children, ids[1:])
        self.assertLessEqual(set(profile["samples"]), set(ids))
        self.assertEqual(len(profile["samples"]), len(profile["timeDeltas"]))
        self.assertEqual(nodes[0]["callFrame"]["functionName"], "(root)")
        return [node["callFrame"] for node in nodes]

    def test_frames_name_their_place(self):
        # Starting a sampler can take a while on a loaded machine.
        script = self.write('é "100%".cjs', BUSY + "for (let i = 0; i < 15; i++) busy();")
        self.gyre("--cpu-prof", "--cpu-prof-dir=a/b", "--cpu-prof-interval=200", script)
        (path,) = self.folder.glob("a/b/*")
        self.assertRegex(path.name, r"^CPU\.\d{8}\.\d{6}\.\d+\.0\.001\.cpuprofile$")
        frame = next(each for each in self.take(path) if each["functionName"] == "busy")
        self.assertEqual(frame["url"], script.as_uri())
        self.assertEqual(frame["lineNumber"], 0)
        self.assertIsInstance(frame["scriptId"], str)

    def test_every_way_of_ending(self):
        for source, status in {
            "process.chdir('/')": 0,
            "process.exit(3)": 3,
            "throw new Error()": 1,
            "Promise.reject(new Error())": 1,
            "process.kill(process.pid, 'SIGTERM'); console.log('late')": -signal.SIGTERM,
            "process.kill(process.pid, 'SIGKILL')": -signal.SIGKILL,
            "process.execve('/bin/sh', ['sh', '-c', 'exit 4'])": 4,
            "for (const all = []; ; ) all.push(Array(1e5).fill(1))": 134,
        }.items():
            with self.subTest(source):
                run = self.run_script(source, *NAMED, "--max-old-space-size=16")
                self.assertEqual((run.returncode, run.stdout), (status, ""), run.stderr)
                self.take()

    def test_interrupted(self):
        for rest in ("for (;;);", "setInterval(() => {}, 1e6)"):
            for tracing in ([], ["--trace-loop=t.txt"]):
                command = [GYRE, *NAMED, *tracing, "-e", f"console.log(); {rest}"]
                with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as child:
                    child.stdout.readline()
                    child.terminate()
                    self.assertEqual(child.wait(TIMEOUT), -signal.SIGTERM)
                self.take()

    def test_workers_that_end_and_that_do_not(self):
        source = """
            const { Worker } = require('worker_threads');
            const spin = "require('worker_threads').parentPort.postMessage(0); for (;;);";
            new Worker('', { eval: true }).on('exit', () => {
              new Worker(spin, { eval: true }).on('message', () => process.exit());
            });"""
        run = self.run_script(source, *NAMED)
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        for name in ("p.cpuprofile", "p.1.cpuprofile", "p.2.cpuprofile"):
            self.take(name)

    def test_unwritable_place_is_reported(self):
        run = self.run_script("", "--cpu-prof", "--cpu-prof-dir=script.cjs")
        self.assertRegex(run.stderr, "cannot write the profile .*: not a directory")

    def test_bad_options(self):
        for options in (["--cpu-prof-name=p"], ["--cpu-prof", "--cpu-prof-interval=0"]):
            self.assertEqual(self.run_script("", *options).returncode, 9)
