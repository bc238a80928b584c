"""The examples, links, options and paths of the manual."""

from devtools.paths import ROOT
from devtools.suites.cli import run_unittest_file
from devtools.suites.subject import built
from devtools.suites.tally import Tally


def run_docs_tests() -> Tally:
    return run_unittest_file(built("release"), ROOT / "test" / "docs" / "test_docs.py")
