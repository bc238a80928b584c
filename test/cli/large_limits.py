"""The limits that take gigabytes to reach. `tools/test limits` runs these."""

import os
import subprocess
import unittest

import test_limits
from test_limits import MEBIBYTE

LONGEST_STRING = 2**29 - 24
CAPS = {"CPU": 60, "DATA": 3072 * MEBIBYTE}


class LargeTest(test_limits.LimitTest):
    caps = CAPS

    def sparse(self, name, size):
        with self.write(name, "").open("wb") as file:
            file.truncate(size)

    def test_files(self):
        self.sparse("under", 2**31 - 1)
        self.sparse("past", 2**31)
        self.assert_gives(
            {
                "fs.readFileSync('past')": "ERR_FS_FILE_TOO_LARGE",
                "fs.promises.readFile('past')": "ERR_FS_FILE_TOO_LARGE",
                "require('./past')": "ERR_FS_FILE_TOO_LARGE",
                "fs.readFileSync('under').length": str(2**31 - 1),
            }
        )
        self.assert_gives({"fs.readFileSync('/dev/zero')": "ERR_FS_FILE_TOO_LARGE"})

    def test_strings(self):
        self.sparse("under", LONGEST_STRING)
        self.sparse("past", LONGEST_STRING + 1)
        self.assert_gives(
            {
                f"'a'.repeat({LONGEST_STRING + 1})": "RangeError",
                f"Buffer.alloc({LONGEST_STRING + 1}).toString('latin1')": "ERR_STRING_TOO_LONG",
                f"Buffer.alloc({LONGEST_STRING // 2 + 1}).toString('hex')": "ERR_STRING_TOO_LONG",
                "fs.readFileSync('past', 'utf8')": "ERR_STRING_TOO_LONG",
                "require('./past')": "ERR_STRING_TOO_LONG",
                "fs.readFileSync('under', 'utf8').length": str(LONGEST_STRING),
            }
        )

    def test_buffers(self):
        self.caps = {"CPU": 60, "DATA": 6144 * MEBIBYTE}
        self.assert_gives(
            {
                "Buffer.alloc(2 ** 53)": "ERR_OUT_OF_RANGE",
                "Buffer.alloc(2 ** 53 - 1)": "RangeError",
                "Buffer.alloc(2 ** 32 + 9).fill(1, 2 ** 32 + 2).indexOf(1, 2 ** 32)": str(
                    2**32 + 2
                ),
            }
        )

    def test_the_heap(self):
        fill = "for (var kept = []; kept.length < %d; ) kept.push(new Array(2 ** 17).fill(0));"
        for mebibytes, code in ((460, 0), (560, 134)):
            run = self.limited("--max-old-space-size=512", "-e", fill % mebibytes, limits=self.caps)
            self.assertEqual(run.returncode, code, run.stderr)

    def test_the_output_of_a_case(self):
        for size, code in ((64 * MEBIBYTE, 0), (64 * MEBIBYTE + 1, 1)):
            self.write("case.cjs", f"process.stdout.write('x'.repeat({size}));")
            self.write("case.out", "x" * size + "exit 0\n")
            run = self.limited("--conform", "--ordering=node", "case.cjs", limits=self.caps)
            self.assertEqual(run.returncode, code)
            self.assertEqual("printed too much" in run.stdout, code == 1)

    def test_traces(self):
        source = "let left = 70_000; (function again() {"
        source += "console.log('x'.repeat(4000)); if (left--) setImmediate(again); })()"
        for name, most in (("trace.json", 257), ("trace.html", 8)):
            caps = {"CPU": 60, "DATA": 768 * MEBIBYTE}
            run = self.limited(
                f"--trace-loop={name}", "-e", source, limits=caps, stdout=subprocess.DEVNULL
            )
            self.assertEqual(run.returncode, 0)
            self.assertLess((self.folder / name).stat().st_size, most * MEBIBYTE)
        with (self.folder / "trace.json").open("rb") as trace:
            trace.seek(-400, os.SEEK_END)
            self.assertIn(b"256 MiB", trace.read())


if __name__ == "__main__":
    unittest.main()
