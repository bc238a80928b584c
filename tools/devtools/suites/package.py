"""What tools/install and tools/package give."""

from devtools.deps import install_npm
from devtools.paths import ROOT
from devtools.suites.cli import run_unittest_file
from devtools.suites.subject import built
from devtools.suites.tally import Tally


def run_package_tests() -> Tally:
    install_npm("lint")  # For tsc.
    return run_unittest_file(built("release"), ROOT / "test" / "package" / "test_package.py")
