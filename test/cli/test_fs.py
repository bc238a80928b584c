"""What the cases of fs cannot show: pipes, signals, collection, and where gyre goes beyond Node."""

import os
import subprocess
import time

from harness import GYRE, TIMEOUT, GyreTest


class FsTest(GyreTest):
    def assert_prints(self, source, expected, *options):
        result = self.run_script(f"const fs = require('fs');\n{source}", *options)
        self.assertEqual((result.stderr, result.stdout), ("", expected))

    def test_writes_wait_for_a_full_non_blocking_pipe(self):
        script = """
            const data = Buffer.alloc(1e6);
            fs.writeSync(1, data);
            fs.writevSync(1, [data, data]);
            fs.writeFileSync(1, data);
            fs.write(1, data, () => {});
        """
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        source = f"const fs = require('fs');{script}"
        with subprocess.Popen([GYRE, "-e", source], stdout=writer) as child:
            os.close(writer)
            time.sleep(0.2)
            with open(reader, "rb") as output:
                self.assertEqual(len(output.read()), 5_000_000)
            self.assertEqual(child.wait(TIMEOUT), 0)

    def test_reads_a_pipe_to_its_end(self):
        result = self.gyre(
            "-p", "require('fs').readFileSync(0, 'utf8').length", stdin="é" * 200_000
        )
        self.assertEqual(result.stdout, "200000\n")

    def test_stack_names_the_caller_of_every_call(self):
        self.assert_prints(
            """
            const helper = (done) => fs.stat('missing', done);
            const callers = {
              first: (done) => void helper(done),
              second: (done) => void helper(done),
              third: (done) => void fs.promises.readFile('missing').catch(done),
              fourth: (done) => void fs.cp('missing', 'copy', done),
            };
            const wrong = new Set();
            (async () => {
              for (let round = 0; round < 20; round++) {
                const calls = Array(100).fill(Object.entries(callers)).flat();
                await Promise.all(calls.map(async ([name, caller]) => {
                  const { stack } = await new Promise(caller);
                  const named = Object.keys(callers).filter((each) => stack.includes(each));
                  if (String(named) !== name) wrong.add(stack);
                }));
                if (round % 5 === 0) gc();
              }
              console.log(...wrong, 'done');
            })();
            """,
            "done\n",
            "--expose-gc",
        )

    def test_a_chain_of_calls_keeps_no_earlier_one(self):
        self.assert_prints(
            """
            function step(left) {
              fs.stat('.', () => (left > 0 ? step(left - 1) : report()));
            }
            function report() {
              gc();
              console.log(first.deref());
            }
            const first = new WeakRef(() => step(3));
            fs.stat('.', first.deref());
            """,
            "undefined\n",
            "--expose-gc",
        )

    def test_collection_closes_what_was_left_open(self):
        self.assert_prints(
            """
            const countOpen = () => fs.readdirSync('/proc/self/fd').length;
            const seen = [];
            process.removeAllListeners('warning');
            process.on('warning', ({ message }) => seen.push(message));
            process.on('uncaughtException', ({ code }) => seen.push(code));
            fs.stat('.', () => {
              const before = countOpen();
              fs.opendirSync('.');
              fs.promises.open(__filename).then(() => {});
              const timer = setInterval(() => {
                if (seen.length < 2) return gc();
                clearInterval(timer);
                console.log(seen.sort().join(), countOpen() - before);
              });
            });
            """,
            "Closing directory handle on garbage collection,ERR_INVALID_STATE 0\n",
            "--expose-gc",
        )

    def test_walks_end_at_a_cycle_of_links(self):
        self.write("top/a/file", "")
        self.write("top/b/file", "")
        (self.folder / "top/a/to-b").symlink_to("../b")
        (self.folder / "top/b/to-a").symlink_to("../a")
        (self.folder / "alias").symlink_to("top")
        self.assert_prints(
            """
            console.log(fs.readdirSync('top', { recursive: true }).length);
            console.log(fs.globSync('top/**/file', { followSymlinks: true }).length);
            for (const [to, dereference] of [['alias/a/copy', false], ['copy', true]]) {
              try {
                fs.cpSync('top', to, { recursive: true, dereference });
              } catch (error) {
                console.log(error.code);
              }
            }
            """,
            "10\n4\nERR_FS_CP_EINVAL\nERR_FS_CP_EINVAL\n",
        )
