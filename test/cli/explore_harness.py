import json

from harness import GyreTest

ORDERINGS = ("phase", "node")


class ExploreTest(GyreTest):
    def explore(self, script, *options, env=None):
        """The JSON report, with gyre's own exit code as `status`."""
        run = self.gyre("--explore", "--json", "--timeout=60", *options, script, env=env)
        return {**json.loads(run.stdout), "status": run.returncode}

    def explore_source(self, source, *options, env=None):
        return self.explore(self.write("script.cjs", source), *options, env=env)


def outputs(report):
    return {outcome["stdout"] for outcome in report["outcomes"]}
