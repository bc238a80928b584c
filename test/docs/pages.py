"""Reads the Markdown of the manual."""

import re
from dataclasses import dataclass
from pathlib import Path

FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Page:
    path: Path
    text: str

    @classmethod
    def read(cls, path):
        return cls(path, path.read_text(encoding="utf-8"))

    def blocks(self, *languages):
        return [
            re.sub(f"(?m)^{indent}", "", body)
            for indent, language, body in FENCE.findall(self.text)
            if language in languages
        ]

    @property
    def prose(self):
        return FENCE.sub("", self.text)

    @property
    def transcripts(self):
        """Each command of the `console` blocks, with the output shown for it."""
        return [
            (command, shown)
            for block in self.blocks("console")
            for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block)
        ]

    @property
    def snippets(self):
        """Every command line, and every span of code in the prose."""
        scripts = "".join(self.blocks("sh")).replace("\\\n", " ").splitlines()
        commands = [command for command, _ in self.transcripts]
        return [*scripts, *commands, *re.findall(r"`([^`\n]+)`", self.prose)]

    @property
    def links(self):
        targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]+`", "", self.prose))
        return [target for target in targets if "://" not in target]

    @property
    def anchors(self):
        """As GitHub makes them from the headings."""
        headings = re.findall(r"(?m)^#+ (.*)$", self.prose)
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}
