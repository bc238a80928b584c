from harness import GyreTest

TIMEOUTS = """
const cell = new Int32Array(new SharedArrayBuffer(4));
let isDone = false;
// A busy loop notices a due timeout at once.
const spin = () => isDone || setImmediate(spin);
spin();

(async () => {
  let early = 0;
  for (let i = 0; i < 10; i++) {
    const start = performance.now();
    await Atomics.waitAsync(cell, 0, 0, 2).value;
    if (performance.now() - start < 2) early++;
  }
  isDone = true;
  console.log(early);
})();
"""


class AtomicsTest(GyreTest):
    def test_an_async_wait_never_times_out_early(self):
        self.assertEqual(self.run_script(TIMEOUTS).stdout, "0\n")
