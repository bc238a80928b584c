import json
from collections import defaultdict
from functools import partial

from devtools.benchmarks.row import Row, Size

MODULES_PER_PACKAGE = 20
FUNCTIONS = "".join(
    f"function scale{n}(items, base) {{ return items.map((item) => item * {n} + base); }}\n"
    for n in range(10)
)
SYNTAX = {
    "commonjs": ("const {name} = require('{specifier}');\n", "module.exports = {value};\n"),
    "module": ("import {name} from '{specifier}';\n", "export default {value};\n"),
}


def write_tree(kind, folder, count):
    """Each module counts itself and its children, which it finds by path or by package."""
    importing, exporting = SYNTAX[kind]
    families = defaultdict(list)
    for child in range(1, count):
        families[parent_of(child)].append(child)
    for number in range(count):
        package = folder / "node_modules" / f"p{number // MODULES_PER_PACKAGE}"
        (package / "lib").mkdir(parents=True, exist_ok=True)
        manifest = {"name": package.name, "type": kind, "exports": {"./*": "./lib/*.js"}}
        (package / "package.json").write_text(json.dumps(manifest))
        children = {f"m{child}": specifier_for(child, number) for child in families[number]}
        lines = [importing.format(name=name, specifier=path) for name, path in children.items()]
        total = exporting.format(value=" + ".join(["1", *children]))
        (package / "lib" / f"m{number}.js").write_text("".join([*lines, FUNCTIONS, total]))
    (folder / "package.json").write_text(json.dumps({"type": kind}))
    main = importing.format(name="count", specifier="p0/m0") + "console.log(count);\n"
    (folder / "main.js").write_text(main)


def parent_of(number):
    """The modules of a package form a binary tree, and so do the packages."""
    package, place = divmod(number, MODULES_PER_PACKAGE)
    if place == 0:
        return (package - 1) // 2 * MODULES_PER_PACKAGE
    return package * MODULES_PER_PACKAGE + (place - 1) // 2


def specifier_for(child, parent):
    package = child // MODULES_PER_PACKAGE
    return f"./m{child}.js" if package == parent // MODULES_PER_PACKAGE else f"p{package}/m{child}"


ROWS = [
    Row(
        f"modules: {name}",
        ["main.js", Size(1000)],
        both_cache_states=True,
        generate=partial(write_tree, kind),
    )
    for name, kind in [("CommonJS", "commonjs"), ("ES modules", "module")]
]
