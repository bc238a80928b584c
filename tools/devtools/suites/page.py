"""The page of --trace-loop, in the system's Chromium."""

import re
import shutil

from devtools.deps import install_npm
from devtools.paths import ROOT, TOOLCHAIN
from devtools.suites.subject import built, run_tests
from devtools.suites.tally import Tally, fail

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def run_page_tests() -> Tally:
    browser = next(filter(None, map(shutil.which, BROWSERS)), None)
    if browser is None:
        return fail("page", f"one of {', '.join(BROWSERS)} must be on PATH")
    environment = {
        "CHROMIUM": browser,
        "GYRE": str(built("release")),
        "NODE_PATH": str(install_npm("browser") / "node_modules"),
    }
    tests = ROOT / "test" / "page" / "page.test.mjs"
    run = run_tests([TOOLCHAIN / "bin" / "node", "--test-reporter=tap", tests], environment)
    verdicts = re.findall(r"^(ok|not ok) \d+ ", run.stdout, re.MULTILINE)
    passed = verdicts.count("ok")
    if run.returncode == 0:
        return Tally(passed)
    return fail(tests.name, run.stdout, passed=passed, failed=len(verdicts) - passed)
