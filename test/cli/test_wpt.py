"""`--suite=wpt`, on a checkout of a few files with a harness of our own."""

import re

from conform_harness import OutsideSuiteCase
from harness import GYRE

HARNESS = """
const results = [];
const pending = [];
const status = { status: 0, message: null };
let onComplete;
function setup() {}
function timeout() {}
function add_completion_callback(callback) { onComplete = callback; }
function test(body, name = META_TITLE) {
  const result = { name, status: 0, message: null };
  results.push(result);
  const fail = (error) => Object.assign(result, { status: 1, message: error.message });
  pending.push(Promise.try(body).catch(fail));
}
function assert(holds) { if (!holds) throw new Error('no'); }
function done() { Promise.all(pending).then(() => onComplete(results, status)); }
addEventListener('error', ({ message }) => Object.assign(status, { status: 1, message }));
"""


class WptTest(OutsideSuiteCase):
    suite = "wpt"

    def setUp(self):
        super().setUp()
        self.write("checkout/resources/testharness.js", HARNESS)

    def test_each_subtest_counts(self):
        source = r"""// META: title=Untitled
            test(() => {}, 'same');
            test(() => assert(false), 'same');
            test(() => assert(false), 'tab\t\u00e9');
            test(() => assert(false));
            test(() => console.log('noise'), 'prints');"""
        self.write("checkout/a.any.js", source)
        self.write("checkout/page.window.js", "throw 1;")
        self.assert_results(
            2, ["a.any.js > same (2)", r"a.any.js > tab\u0009\u00e9", "a.any.js > Untitled"]
        )

    def test_scripts_variants_and_scopes(self):
        self.write("checkout/common/root.js", "var order = ['root'];")
        self.write("checkout/area/near.js", "order.push('near');")
        source = """\ufeff// META: script=/common/root.js
            // META: script=./near.js
            // META: global=window,shadowrealm
            // META: variant=?good
            // META: variant=?bad
            test(() => assert(self.order.join() === 'root,near'), 'order');
            test(() => assert(location.search === '?good'), 'variant');"""
        self.write("checkout/area/a.any.js", source.replace("\n", "\r\n"))
        self.write("checkout/area/b.any.js", "// META: global=shadowrealm\nthrow 1;")
        self.assert_results(3, ["area/a.any.js (?bad) > variant"])

    def test_fetch_reads_the_checkout_alone(self):
        self.write("checkout/area/data.json", "[1]")
        self.write("outside.json", "[2]")
        source = """const status = async (url) => (await fetch(url)).status;
            test(async () => assert((await (await fetch('data.json')).json())[0] === 1), 'near');
            test(async () => assert(await status('../../outside.json') === 404), 'above');
            test(async () => assert(await status('..%2f..%2foutside.json') === 404), 'escaped');"""
        self.write("checkout/area/a.any.js", f"{{ {source} }}")
        self.assert_results(3)

    def test_trouble_outside_the_subtests_fails_the_file(self):
        self.write("checkout/exits.any.js", "test(() => {}); process.exit(0);")
        source = """test(() => new Promise((resolve) => setTimeout(() => {
            setImmediate(resolve);
            throw new Error('stray');
        })));"""
        self.write("checkout/throws.any.js", source)
        self.assert_results(1, ["exits.any.js", "throws.any.js"])

    def test_subtests_are_listed_and_compared_by_name(self):
        source = "for (const name of ['a 1', 'a 2', 'b']) test(() => assert(name === 'a 1'), name);"
        self.write("checkout/t.any.js", source)
        self.write("known.txt", "t.any.js > a *  # some\n")
        run = self.conform("--expected-failures=known.txt", f"--against={GYRE}")
        failed = re.findall(r"^(?:FAIL|STALE|UNEXPECTED PASS) (.*)$", run.stdout, re.MULTILINE)
        self.assertEqual(failed, ["t.any.js > b"])
        self.assertRegex(run.stdout, r"Agrees with gyre +3 of 3 \S+ +3 of 3")

    def test_a_folder_that_is_no_checkout_is_refused(self):
        run = self.gyre("--conform", "--suite=wpt", ".")
        self.assertIn("has no resources/testharness.js", run.stderr)
        self.assertEqual(run.returncode, 1)
