"""Descriptors, threads and memory run out, and processes end at awkward times."""

import os
import signal
import subprocess
import unittest
from functools import partial

from fault_harness import IS_SANITIZED, SCRIPTS, FaultTest, shim
from harness import GYRE, TIMEOUT

FEW = {"NOFILE": 64}
NEED_NO_DESCRIPTOR = [
    "hash",
    "random",
    "tls",
    "gzip",
    "brotli",
    "zstd",
    "resolver",
    "intl",
    "signal",
    "garbage",
]
WASM = "WebAssembly.compile(Buffer.from('0061736d01000000', 'hex')).then(() => console.log('done'))"


def enter_deleted_folder():
    os.mkdir("doomed")
    os.chdir("doomed")
    os.rmdir("../doomed")


class ShortageTest(FaultTest):
    def features(self, *arguments, env=None, limits=None):
        pem = self.write("ca.pem", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n")
        env = {"NODE_EXTRA_CA_CERTS": str(pem), **(env or {})}
        return self.outcomes("features.cjs", *arguments, env=env, limits=limits)

    @unittest.skipIf(IS_SANITIZED, "the sanitizers need descriptors too")
    def test_no_descriptors_to_start_with(self):
        ends = {self.limited("-p", "1", limits={"NOFILE": n}).stderr for n in range(4, 13)}
        self.assertEqual(ends, {"gyre: cannot start: too many open files (see ulimit -n)\n", ""})

    def test_no_descriptors_left(self):
        self.assert_all(
            self.features("descriptors", limits=FEW),
            "EMFILE",
            worker="ERR_WORKER_INIT_FAILED",
            **dict.fromkeys(NEED_NO_DESCRIPTOR, "done"),
        )

    def test_descriptors_run_out_at_each_step(self):
        allowed = {"done", "EMFILE", "ERR_WORKER_INIT_FAILED", "dropped"}
        for spare in (1, 2, 3, 5, 7):
            outcomes = self.features("descriptors", str(spare), limits=FEW)
            self.assertLessEqual(set(outcomes.values()), allowed, outcomes)

    def test_no_threads(self):
        self.assert_all(
            self.features("nothing", env=shim(threads=0)),
            "done",
            timeout="EAGAIN",
            worker="ERR_WORKER_INIT_FAILED",
        )

    def test_no_threads_for_the_tools(self):
        for option in ("--trace-loop=trace.json", "--why-alive", "--cpu-prof"):
            run = self.limited(option, "-p", "1", env=shim(threads=0))
            self.assertEqual((run.stdout, run.returncode), ("1\n", 0))

    def test_webassembly_needs_one_thread(self):
        self.assertEqual(self.limited("-e", WASM, env=shim(threads=1)).stdout, "done\n")
        run = self.limited("-e", WASM, env=shim(threads=0))
        self.assertEqual(run.stderr, "gyre: cannot start a thread to compile WebAssembly\n")
        self.assertEqual(run.returncode, 1)

    def test_short_and_interrupted_calls(self):
        for seed in range(2):
            self.assert_all(self.features("nothing", env=shim(seed=seed)), "done")

    def test_a_folder_deleted_on_the_way(self):
        self.assert_all(self.features("folder"), "done")

    def test_a_folder_deleted_before_the_start(self):
        script = self.write("script.cjs", "console.log(1);")
        for arguments in (["-p", "1"], [script], ["-r", script, "-e", "0"]):
            run = self.limited(*arguments, prepare=enter_deleted_folder)
            self.assertEqual((run.stdout, run.stderr), ("1\n", ""))
        run = self.limited("relative.cjs", prepare=enter_deleted_folder)
        self.assertEqual(run.returncode, 1)
        self.assertIn("the current working directory was likely removed", run.stderr)

    def test_closed_standard_streams(self):
        source = """const fd = fs.openSync('file', 'w');
            console.log('out'); console.error('err');
            process.stdin.resume().on('end', () => fs.writeSync(fd, `${fd > 2}`));"""
        for first, last in ((0, 0), (1, 1), (2, 2), (0, 2)):
            run = self.limited("-e", source, prepare=partial(os.closerange, first, last + 1))
            self.assertEqual(((self.folder / "file").read_text(), run.returncode), ("true", 0))


@unittest.skipIf(IS_SANITIZED, "the sanitizers reserve terabytes")
class MemoryTest(FaultTest):
    def test_too_little_to_start(self):
        for megabytes in (256, 512):
            run = self.limited("-p", "1", limits={"AS": megabytes << 20})
            self.assertEqual(run.returncode, 134)
            self.assertIn("gyre: out of memory", run.stderr)

    def test_what_cannot_be_allocated_throws(self):
        with self.write("sparse", "").open("wb") as sparse:
            sparse.truncate(2_000_000_000)
        source = """for (const take of [
                () => Buffer.alloc(2e9), () => Buffer.allocUnsafe(2e9),
                () => new ArrayBuffer(2e9), () => fs.readFileSync('sparse'),
            ]) {
                try { take(); } catch (error) { console.log(error.code ?? error.name); }
            }"""
        run = self.limited("-e", source, limits={"DATA": 1 << 30})
        self.assertEqual(
            run.stdout.split(),
            ["RangeError", "ERR_MEMORY_ALLOCATION_FAILED", "RangeError", "ENOMEM"],
        )


class EndingTest(FaultTest):
    def setUp(self):
        super().setUp()
        os.mkfifo(self.folder / "fifo")

    def test_with_jobs_and_workers_in_flight(self):
        codes = {"exit": 3, "throw": 1, "reject": 1, "signal": -signal.SIGTERM, "heap": 134}
        for way, code in codes.items():
            run = self.limited("--max-old-space-size=16", SCRIPTS / "endings.cjs", way)
            self.assertEqual((run.stdout, run.returncode), ("last words\n", code), run.stderr)

    def test_terminating_a_worker_in_each_state(self):
        self.assert_all(self.outcomes("terminations.cjs"), "exit 1", unstarted="done")

    def test_a_full_heap_ends_only_its_worker(self):
        self.assert_all(self.outcomes("full_heaps.cjs"), "ERR_WORKER_OUT_OF_MEMORY")

    def test_signals_during_io(self):
        source = """process.on('SIGUSR2', () => {});
            console.error('ready');
            const data = fs.readFileSync(0);
            process.stdout.write(data);
            fs.writeFile(1, data, () => process.exit(0));"""
        block, count = bytes(range(256)) * 16, 100
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen([GYRE, "-e", source], bufsize=0, **pipes) as child:
            child.stderr.readline()
            for _ in range(count):
                child.send_signal(signal.SIGUSR2)
                child.stdin.write(block)
            child.stdin.close()
            output = b""
            while piece := child.stdout.read(len(block)):
                output += piece
                child.send_signal(signal.SIGUSR2)
            self.assertEqual(child.wait(TIMEOUT), 0)
        self.assertEqual(output, block * count * 2)


if __name__ == "__main__":
    unittest.main()
