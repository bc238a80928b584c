from devtools.benchmarks.row import Group, Row
from devtools.programs import read_commands, read_expected, stage_programs

ROWS = [
    Row(
        f"program: {name}",
        command,
        Group.PROGRAM,
        both_cache_states=True,
        prepare=stage_programs,
        exit_code=read_expected(name)[1],
    )
    for name, command in read_commands().items()
]
