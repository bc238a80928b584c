"""The man page and the completions: the templates in packaging/, filled with the options."""

import re
import shlex

from devtools.packaging.options import Option
from devtools.paths import ROOT


def fill(template: str, **parts: str) -> str:
    text = (ROOT / "packaging" / template).read_text(encoding="utf-8")
    return re.sub(r"@([A-Z_]+)@", lambda found: parts[found[1].lower()], text)


def roff(text: str) -> str:
    escapes = {"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", '"': r"\(dq"}
    return r"\&" + "".join(escapes.get(letter, letter) for letter in text)


def man_page(version: str, options: list[Option]) -> str:
    lines = []
    for group in dict.fromkeys(option.group for option in options):
        lines.append(f".SS {group}")
        for option in (each for each in options if each.group == group):
            heading = ", ".join(rf"\fB{roff(spelling)}\fR" for spelling in option.spellings)
            if option.placeholder:
                value = rf"=\fI{roff(option.placeholder)}\fR"
                heading += value if option.needs_value else f"[{value}]"
            lines += [".TP", heading, roff(option.help + ".")]
    return fill("gyre.1.in", version=version, options="\n".join(lines))


def bash_completion(options: list[Option]) -> str:
    def values(option: Option) -> str:
        if option.choices:
            return f"kind=(-W {shlex.quote(' '.join(option.choices))})"
        return "kind=(-f)" if option.takes_file else "kind=(-d)" if option.takes_folder else ""

    return fill(
        "gyre.bash.in",
        names=" ".join(spelling for option in options for spelling in option.spellings),
        needing_value="|".join(
            spelling for option in options if option.needs_value for spelling in option.spellings
        ),
        values="\n".join(
            f"    {'|'.join(option.spellings)}) {values(option)} ;;"
            for option in options
            if values(option)
        ),
    )


def zsh_completion(options: list[Option]) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[][:\\]", r"\\\g<0>", text)

    def specification(option: Option, spelling: str) -> str:
        summary = f"[{escape(option.summary)}]"
        if not option.placeholder:
            return spelling + summary
        action = "_files" if option.takes_file else "_files -/" if option.takes_folder else " "
        if option.choices:
            action = f"({' '.join(option.choices)})"
        joint = "" if not spelling.startswith("--") else "=" if option.needs_value else "=-"
        colons = ":" if option.needs_value else "::"
        return f"*{spelling}{joint}{summary}{colons}{escape(option.placeholder)}:{action}"

    lines = (
        f"  {shlex.quote(specification(option, spelling))} \\"
        for option in options
        for spelling in option.spellings
    )
    return fill("gyre.zsh.in", options="\n".join(lines))


def fish_completion(options: list[Option]) -> str:
    def line(option: Option) -> str:
        words = ["complete", "-c", "gyre", "-n", "__gyre_takes_options", "-l", option.name]
        words += ["-s", option.letter] * bool(option.letter)
        if option.needs_value:
            words.append("-r" if option.takes_file else "-x")
        if option.choices:
            words += ["-a", " ".join(option.choices)]
        elif option.takes_folder:
            words += ["-a", "(__fish_complete_directories)"]
        return shlex.join([*words, "-d", option.summary.replace("\\", "\\\\")])

    needing_value = (each for option in options if option.needs_value for each in option.spellings)
    return fill(
        "gyre.fish.in", needing_value=" ".join(needing_value), options="\n".join(map(line, options))
    )
