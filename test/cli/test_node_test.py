"""node:test: its report and its exit code."""

from harness import GyreTest

HEAD = "const { test, describe, it, beforeEach, after } = require('node:test');\n"


class NodeTest(GyreTest):
    def check(self, source, code, *lines):
        for ordering in ("phase", "node"):
            result = self.run_script(HEAD + source, f"--ordering={ordering}")
            self.assertEqual((result.returncode, result.stderr), (code, ""))
            for line in lines:
                self.assertIn(line, result.stdout)

    def test_hooks_and_mocks(self):
        source = """const seen = []; const o = { f: () => 1 };
            after(() => console.log(seen.join()));
            describe('s', () => {
              beforeEach((t) => { seen.push(t.name); });
              it('a', (t) => { t.mock.method(o, 'f', () => 2); seen.push(o.f()); });
              it.skip('skipped');
              it('b', (t, done) => { seen.push(o.f()); setImmediate(done); });
            });"""
        self.check(source, 0, "a,2,b,1\n", "pass 2\n", "skipped 1\n")

    def test_failures(self):
        source = """test('late', (t, done) => { setTimeout(() => { throw new Error('x'); }); });
            test('plan', (t) => t.plan(1));
            test('slow', { timeout: 1 }, () => new Promise(() => {}));
            test('stuck', () => new Promise(() => {}));"""
        self.check(source, 1, "fail 2\n", "cancelled 2\n", "timed out after 1ms")
