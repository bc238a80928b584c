"""The table of src/cli/options.cc."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Option:
    group: str
    name: str
    letter: str
    help: str
    placeholder: str  # Empty for a switch.
    listed_choices: str
    needs_value: bool  # Otherwise a value, if there is one, comes after `=`.

    @property
    def spellings(self) -> list[str]:
        return [f"-{self.letter}"] * bool(self.letter) + [f"--{self.name}"]

    @property
    def summary(self) -> str:
        """The first clause of the help."""
        return re.split(r"[.:] | \(default", self.help)[0]

    @property
    def choices(self) -> list[str]:
        listed = self.listed_choices or (self.placeholder if self.placeholder.islower() else "")
        return listed.split("|") if listed else []

    @property
    def takes_file(self) -> bool:
        return self.placeholder.startswith(("FILE", "MODULE", "PATH"))

    @property
    def takes_folder(self) -> bool:
        return self.placeholder in ("DIR", "FOLDER")


def read_options(built: Path) -> tuple[str, list[Option]]:
    """Returns gyre's version too."""
    table = json.loads(subprocess.check_output([built / "list_options"]))
    return table["version"], [Option(**row) for row in table["options"]]
