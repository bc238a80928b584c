from harness import GyreTest

OLD_CALLS = "Buffer(1); new Buffer(1); require('node:url').parse('/');"


class BufferTest(GyreTest):
    def use_package(self, *options):
        self.write("node_modules/old.js", OLD_CALLS)
        return self.run_script("require('old');", *options)

    def test_old_calls_warn_once(self):
        warnings = self.run_script(OLD_CALLS * 2).stderr
        self.assertEqual((warnings.count("DEP0005"), warnings.count("DEP0169")), (1, 1))

    def test_old_calls_in_a_package_are_quiet(self):
        result = self.use_package()
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_pending_deprecation_warns_of_a_package(self):
        self.assertIn("DEP0005", self.use_package("--pending-deprecation").stderr)

    def test_zero_fill_buffers_clears_reused_memory(self):
        source = """
            let isClean = true;
            for (let i = 0; i < 5000; i++) {
              const bytes = Buffer.allocUnsafe(30000);
              isClean &&= !bytes.includes(1);
              bytes.fill(1);
            }
            console.log(isClean);
        """
        self.assertEqual(self.run_script(source, "--zero-fill-buffers").stdout, "true\n")
