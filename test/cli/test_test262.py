"""`--suite=test262`, on a checkout of a few files with a harness of our own."""

import re

from conform_harness import OutsideSuiteCase
from harness import GYRE

HARNESS = {
    "assert.js": "function assert(holds) { if (!holds) throw new Test262Error('no'); }",
    "sta.js": "function Test262Error(message) { this.message = message; }",
    "doneprintHandle.js": """function $DONE(error) {
        print(error ? `Test262:AsyncTestFailure:${error}` : 'Test262:AsyncTestComplete');
    }""",
    "first.js": "var order = ['first'];",
    "second.js": "order.push('second');",
}
MODULE = "flags: [module]\n"
ASYNC = "flags: [async]\n"


def negative(phase, kind):
    return f"negative:\n  phase: {phase}\n  type: {kind}\n"


class Test262Test(OutsideSuiteCase):
    suite = "test262"

    def setUp(self):
        super().setUp()
        for name, source in HARNESS.items():
            self.write(f"checkout/harness/{name}", source)

    def add(self, name, source, metadata=""):
        head = f"/*---\ndescription: >\n  flags: [raw]\n{metadata}---*/\n"
        self.write(f"checkout/test/{name}.js", head + source)

    def test_flags_choose_the_modes(self):
        is_strict = "assert((function () { return this; })() === undefined);"
        self.add("both", is_strict)
        self.add("only-strict", is_strict, "flags: [onlyStrict]\n")
        self.add("no-strict", "with ({}) {}", "flags:\n  - generated\n  - noStrict\n")
        self.add("raw", "if (typeof assert !== 'undefined') throw 1;", "flags: [raw]\n")
        self.add("module", is_strict + "assert(this === undefined);", MODULE)
        self.assert_results(5, ["both.js (sloppy)"])

    def test_a_test_is_a_global_script_after_its_includes(self):
        source = """var own = 1;
            assert(this.own === 1 && typeof require === 'undefined');
            assert(order.join() === 'first,second');
            assert(!Object.keys(this).includes('$262') && !Object.keys(this).includes('print'));"""
        self.add("plain", source, "includes: [first.js, second.js]\n")
        windows = f"/*---\nincludes:\n  - first.js # why\n  - second.js\n---*/\n{source}"
        self.write("checkout/test/crlf.js", "\ufeff" + windows.replace("\n", "\r\n"))
        self.add("lost", "", "includes: [none.js]\nflags: [noStrict]\n")
        self.assert_results(4, ["lost.js (sloppy)"])

    def test_a_negative_test_needs_its_phase_and_type(self):
        self.write("checkout/test/empty_FIXTURE.js", "")
        scripts = {"parse": "var;", "runtime": "throw new SyntaxError();"}
        modules = {**scripts, "resolution": "import { none } from './empty_FIXTURE.js';"}
        failures = []
        for mode, flags, sources in (
            ("sloppy", "flags: [noStrict]\n", scripts),
            ("module", MODULE, modules),
        ):
            for actual, source in {**sources, "never": ""}.items():
                for phase in sources:
                    name = f"{mode}-{actual}-{phase}"
                    self.add(name, source, flags + negative(phase, "SyntaxError"))
                    failures += [] if phase == actual else [f"{name}.js ({mode})"]
        self.add("type", "var;", MODULE + negative("parse", "Syntax"))
        self.assert_results(5, sorted([*failures, "type.js (module)"]))

    def test_an_async_test_must_say_that_it_is_done(self):
        once = "flags: [async, onlyStrict]\n"
        self.add("done", "Promise.reject(1); Promise.resolve().then(() => $DONE());", once)
        self.add("failed", "Promise.resolve().then(() => $DONE('bad')); $DONE();", once)
        self.add("silent", "", once)
        self.add("stalled", "await new Promise(() => {});", MODULE)
        self.assert_results(1, ["failed.js (strict)", "silent.js (strict)", "stalled.js (module)"])

    def test_fixtures_are_modules_whatever_their_syntax(self):
        self.write("checkout/test/a b/plain_FIXTURE.js", "globalThis.seen = [this];")
        self.write("checkout/test/a b/data_FIXTURE.json", "[7]")
        source = """import './plain_FIXTURE.js';
            import data from './data_FIXTURE.json' with { type: 'json' };
            import source compiled from '<module source>';
            export function then() {}
            await 0;
            assert(seen[0] === undefined && data[0] === 7);
            assert(compiled instanceof $262.AbstractModuleSource);"""
        self.add("a b/static", source, MODULE)
        source = "import('./plain_FIXTURE.js').then(() => $DONE(seen[0]), $DONE);"
        self.add("a b/dynamic", source, ASYNC)
        self.assert_results(3)

    def test_host_functions(self):
        self.add(
            "realms",
            """const other = $262.createRealm();
            other.evalScript('var x = 1; let y = 2;');
            assert(other.global.x === 1 && other.evalScript('y') === 2 && !('x' in this));
            assert(other.global.Array !== Array && other.global.$262 === other);
            try { other.evalScript('var;'); assert(false); }
            catch (error) { assert(error instanceof other.global.SyntaxError); }""",
        )
        self.add(
            "detach",
            """const buffer = new ArrayBuffer(8);
            $262.detachArrayBuffer(buffer);
            $262.detachArrayBuffer(buffer);
            assert(buffer.detached);""",
        )
        self.add("all", "const all = $262.IsHTMLDDA; assert(all == null && all() === null);")
        self.add(
            "gc",
            """const weak = new WeakRef({});
            setTimeout(() => { $262.gc(); $DONE(weak.deref()); });""",
            ASYNC,
        )
        wait = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0);"
        self.add("blocks", wait, "flags: [CanBlockIsTrue]\n")
        self.add("cannot", wait, "flags: [CanBlockIsFalse]\n" + negative("runtime", "TypeError"))
        self.assert_results(12)

    def test_agents_are_threads(self):
        self.add(
            "agents",
            """for (const name of 'ab') {
              $262.agent.start(`$262.agent.receiveBroadcast((buffer, id) => {
                Atomics.wait(new Int32Array(buffer), 0, 0);
                $262.agent.report('${name}' + id);
                $262.agent.leaving();
              });`);
            }
            const cells = new Int32Array(new SharedArrayBuffer(4));
            $262.agent.broadcast(cells.buffer, 5n);
            assert($262.agent.getReport() === null);
            Atomics.store(cells, 0, 1);
            Atomics.notify(cells, 0);
            const reports = [];
            while (reports.length < 2) {
              const report = $262.agent.getReport();
              if (report === null) $262.agent.sleep(1);
              else reports.push(report);
            }
            assert(reports.sort().join() === 'a5,b5');
            Atomics.waitAsync(cells, 0, 1, 5).value.then(() => $DONE());""",
            "flags: [async, onlyStrict]\n",
        )
        self.assert_results(1)

    def test_failures_can_be_listed_by_feature_and_by_pattern(self):
        self.add("needs/bad", "throw 1;", "features: [other, future]\n")
        self.add("needs/good", "", "features: [future]\n")
        self.add("folder/deep/bad", "throw 1;")
        known = "@future  # not here yet\nfolder/* (strict)  # wrong\n"
        path = self.write("known.txt", known)
        run = self.conform("--expected-failures=known.txt")
        failed = re.findall(r"^(?:FAIL|STALE|UNEXPECTED PASS) (.*)$", run.stdout, re.MULTILINE)
        self.assertEqual(failed, ["folder/deep/bad.js (sloppy)"])
        self.conform("--expected-failures=known.txt", "--update")
        self.assertRegex(
            path.read_text(), re.escape(known) + r"folder/deep/bad.js \(sloppy\) .*\n$"
        )
        self.assertEqual(self.conform("--expected-failures=known.txt").returncode, 0)

    def test_the_host_needs_only_the_public_api(self):
        self.add("script", "$262.createRealm().evalScript('1'); $DONE();", ASYNC)
        self.add("module", "assert(this === undefined);", MODULE)
        run = self.conform(f"--against={GYRE}")
        self.assertRegex(run.stdout, r"Passed +3 of 3 \S+ +3 of 3")

    def test_a_folder_that_is_no_checkout_is_refused(self):
        run = self.gyre("--conform", "--suite=test262", ".")
        self.assertIn("is not a checkout of tc39/test262", run.stderr)
        self.assertEqual(run.returncode, 1)
