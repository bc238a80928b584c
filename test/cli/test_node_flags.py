"""NODE_OPTIONS, and the options that gyre shares with Node for errors and intrinsics."""

import signal

from harness import GyreTest


class NodeOptionsTest(GyreTest):
    def with_options(self, options, *arguments):
        return self.gyre(*arguments, env={"NODE_OPTIONS": options})

    def test_options_come_before_those_of_the_command_line(self):
        self.write('a "b".cjs', "console.log('first')")
        self.write("c.cjs", "console.log('second')")
        options = r' -r  "./a \"b\".cjs" --title=old --expose_gc'
        code = "[process.title, typeof gc, process.execArgv[0]].join()"
        result = self.with_options(options, "--title=new", "-r", "./c.cjs", "-p", code)
        self.assertEqual(result.stdout, "first\nsecond\nnew,function,--title=new\n")

    def test_an_unknown_option_is_skipped_aloud(self):
        result = self.with_options("--unheard-of x --title=t", "-p", "process.title")
        self.assertEqual(result.stdout, "t\n")
        self.assertEqual(result.stderr, "gyre: ignoring --unheard-of in NODE_OPTIONS\n")

    def test_mistakes_are_refused(self):
        for options, message in {
            "-e 1": "-e is not allowed in NODE_OPTIONS",
            "--explore": "--explore is not allowed in NODE_OPTIONS",
            "--require": "--require needs a value in NODE_OPTIONS",
            '--title="a': "NODE_OPTIONS has an unterminated string",
        }.items():
            result = self.with_options(options, "-p", "1")
            self.assertEqual((result.stdout, result.returncode), ("", 9))
            self.assertIn(message, result.stderr)

    def test_scripts_can_ask_what_is_allowed(self):
        flags = "['-r', 'no_warnings', '--title=x', '--eval', '--nope']"
        result = self.gyre("-p", f"{flags}.map((f) => +process.allowedNodeEnvironmentFlags.has(f))")
        self.assertEqual(result.stdout, "[ 1, 1, 1, 0, 0 ]\n")


class ErrorOptionsTest(GyreTest):
    def test_trace_uncaught_shows_where_a_plain_value_was_thrown(self):
        source = "function fail() {\n  throw 1;\n}\nsetTimeout(fail);"
        self.assertNotIn("Thrown at", self.run_script(source).stderr)
        traced = self.run_script(source, "--trace-uncaught").stderr
        self.assertRegex(traced, r"Thrown at:\n    at fail \(.*script.cjs:2:3\)\n$")

    def test_only_an_error_that_no_domain_takes_aborts(self):
        source = """
        require('domain').create().on('error', () => {
          console.log('taken');
          setImmediate(() => { throw 2; });
        }).run(() => { throw 1; });
        """
        result = self.run_script(source, "--abort-on-uncaught-exception")
        self.assertEqual((result.stdout, result.returncode), ("taken\n", -signal.SIGABRT))

    def test_a_throw_in_an_async_hook_is_fatal(self):
        result = self.run_script("""
        process.on('uncaughtException', () => console.log('handled'));
        require('async_hooks').createHook({ init() { throw new Error('hooked'); } }).enable();
        setTimeout(() => {});
        """)
        self.assertEqual((result.stdout, result.returncode), ("", 1))
        self.assertIn("Error: hooked", result.stderr)

    def test_a_rejection_on_a_full_stack_is_not_lost_in_silence(self):
        result = self.run_script("(async function f() { await f(); })().catch(() => {});")
        self.assertEqual(result.returncode, 0)
        self.assertIn("Exception in PromiseRejectCallback", result.stderr)


class FrozenIntrinsicsTest(GyreTest):
    def test_built_ins_are_frozen_but_can_be_overridden(self):
        self.write("polyfill.cjs", "Array.prototype.added = 1")
        source = """
        'use strict';
        const hidden = Object.getPrototypeOf(async function* () {}).prototype;
        console.log([Object.prototype, Math, hidden, console].every(Object.isFrozen), [].added);
        try { Array.prototype.push = null; } catch (error) { console.log(error.name); }
        const own = Object.assign([], { push: 1 });
        console.log(own, new (class extends WeakSet { name = 1 })().name, new Uint8Array(1));
        console.group('group');
        console.log(Buffer.from('a'));
        """
        result = self.run_script(source, "-r", "./polyfill.cjs", "--frozen-intrinsics")
        lines = [
            "true 1",
            "TypeError",
            "[ push: 1 ] 1 Uint8Array(1) [ 0 ]",
            "group",
            "  <Buffer 61>",
        ]
        self.assertEqual((result.stdout.splitlines(), result.stderr), (lines, ""))

    def test_every_builtin_and_global_still_loads(self):
        source = """
        for (const name of require('module').builtinModules) ({ ...require(name) });
        for (const name of Object.getOwnPropertyNames(globalThis)) globalThis[name];
        """
        result = self.run_script(source, "--frozen-intrinsics", "--no-warnings")
        self.assertEqual((result.stderr, result.returncode), ("", 0))
