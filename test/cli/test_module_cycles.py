from harness import GyreTest


class ModuleCycleTest(GyreTest):
    def test_a_finished_member_of_a_failed_cycle_gives_its_error(self):
        self.write("root.mjs", "import './member.mjs'; await 0; throw new Error('late');")
        self.write("member.mjs", "import './root.mjs'; await 0;")
        source = """const first = await import('./root.mjs').catch((error) => error);
            const second = await import('./member.mjs').catch((error) => error);
            console.log(first.message, first === second);"""
        run = self.gyre(self.write("main.mjs", source))
        self.assertEqual((run.stdout, run.stderr, run.returncode), ("late true\n", "", 0))
