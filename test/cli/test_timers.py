"""Timers against a naive model, and the memory that they give back."""

from harness import ROOT, GyreTest

MODEL = ROOT / "test" / "cli" / "fixtures" / "timer_model.cjs"


class TimersTest(GyreTest):
    def test_random_timers_agree_with_the_model(self):
        for ordering in ["phase", "node"]:
            for seed in ["1", "2", "3", "4"]:
                with self.subTest(ordering=ordering, seed=seed):
                    options = ["--virtual-time", f"--ordering={ordering}"]
                    result = self.gyre(*options, MODEL, seed, ordering)
                    self.assertEqual((result.stderr, result.stdout), ("", "agreed\n"))

    def test_a_burst_is_given_back_while_one_timer_stays(self):
        source = """
            const used = () => (gc(), process.memoryUsage().heapUsed);
            const before = used();
            for (let delay = 1; delay <= 50000; delay++) setTimeout(() => {}, delay * 10);
            const stays = setTimeout(() => {}, 1e9);
            setTimeout(() => {
                console.log(used() - before < 1e6);
                clearTimeout(stays);
            }, 1e6);
        """
        self.assertEqual(self.run_script(source, "--virtual-time", "--expose-gc").stdout, "true\n")

    def test_a_weak_ref_lets_go_between_immediates(self):
        source = """
            let weak;
            setImmediate(() => { weak = new WeakRef({}); });
            setImmediate(() => { gc(); console.log(weak.deref()); });
        """
        result = self.run_script(source, "--ordering=node", "--expose-gc")
        self.assertEqual(result.stdout, "undefined\n")
