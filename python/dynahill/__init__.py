"""A Core War assembler and simulator with the results of pMARS.

>>> imp, duck = assemble("mov 0, 1"), assemble("dat 0, 0")
>>> battle([imp, duck], rounds=50, position_seed=4000).wins
[50, 0]

`Settings` lists the keywords that choose the core and its limits.
"""

from ._native import (
    MODES,
    MODIFIERS,
    OPCODES,
    PRESETS,
    Instruction,
    Round,
    Warrior,
    __version__,
    assemble,
    battle,
    behaviour,
    bout,
    score,
    turns,
)
from ._records import (
    AssemblyError,
    Battle,
    Behaviour,
    Bout,
    Problem,
    Read,
    Score,
    Series,
    Settings,
    Tally,
    Turn,
    Write,
)

__all__ = [
    "MODES",
    "MODIFIERS",
    "OPCODES",
    "PRESETS",
    "AssemblyError",
    "Battle",
    "Behaviour",
    "Bout",
    "Instruction",
    "Problem",
    "Read",
    "Round",
    "Score",
    "Series",
    "Settings",
    "Tally",
    "Turn",
    "Warrior",
    "Write",
    "__version__",
    "assemble",
    "battle",
    "behaviour",
    "bout",
    "score",
    "turns",
]
