"""Keeps the manual true. CONTRIBUTING.md has the conventions that its pages follow."""

import unittest

from harness import ROOT
from pages import Page
from references import (
    LACKING_OPTIONS,
    find_broken_links,
    find_misquotations,
    find_missing_paths,
    find_unknown_options,
    options_of,
)
from transcripts import EXAMPLES, find_stale_transcripts

FILES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [Page.read(file) for file in FILES]


class DocsTest(unittest.TestCase):
    def check(self, find_faults, right, *wrong):
        """Shows on small pages that `find_faults` works, then runs it on the manual."""
        self.assertEqual(list(find_faults(Page(ROOT / "sample.md", right))), [])
        for text in wrong:
            self.assertEqual(len(list(find_faults(Page(ROOT / "sample.md", text)))), 1, text)
        faults = [f"{page.path.name}: {fault}" for page in PAGES for fault in find_faults(page)]
        if faults:
            self.fail("\n".join(["", *faults]))

    def test_commands_print_what_is_shown(self):
        block = "```console\n$ gyre -p '\"took 1.25 ms\\nb\\n3\"'\n{}\n```".format
        stale = ["took 9.5 ms\nb\n4", "took 9.5 ms\nb", "took 9.5 s\n...", "...\nc\n..."]
        self.check(find_stale_transcripts, block("took 19.5 ms\n...\n3"), *map(block, stale))

    def test_there_are_examples_and_each_is_run(self):
        self.assertTrue(PAGES[0].transcripts)
        commands = " ".join(command for page in PAGES for command, _ in page.transcripts)
        scripts = [script.name for script in EXAMPLES.glob("*js")]
        self.assertTrue(scripts)
        self.assertEqual([name for name in scripts if name not in commands], [])

    def test_each_console_block_starts_with_a_command(self):
        blocks = [block for page in PAGES for block in page.blocks("console")]
        self.assertEqual([block for block in blocks if not block.startswith("$ ")], [])

    def test_code_is_quoted_from_a_file(self):
        block = "```js\n{}\n```".format
        self.check(find_misquotations, block("export default path;"), block("not in any file"))

    def test_links_resolve(self):
        right = "# A `b`\n[a](#a-b) [b](docs/loop.md#timers)"
        self.check(find_broken_links, right, "[a](#a)", "[a](no.md)", "[a](docs/loop.md#no)")

    def test_options_exist(self):
        right = "`gyre --explore`, `--fix` and `git clone --depth=1`"
        self.check(find_unknown_options, right, "`--none`", "```sh\ngyre \\\n  --fix\n```")
        self.assertEqual(LACKING_OPTIONS & options_of("gyre"), set())

    def test_paths_exist(self):
        self.check(find_missing_paths, "`lib/node/NAME.js`", "`src/none.cc`", "`lib/none/NAME.js`")
