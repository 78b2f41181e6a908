import itertools
import random
import re

import pytest

import dynahill
from dynahill import Instruction, Warrior, assemble, battle, behaviour, bout, score, turns

CELL = Instruction("MOV", "I", "$", 0, "$", 1)
IMP = Warrior([CELL])
PAIR = [IMP, IMP]

WRONG_TYPES = {
    "`text` must be a str or bytes, not int": lambda: assemble(7),
    "`rounds` must be an int, not str": lambda: battle(PAIR, "50"),
    "`rounds` must be an int, not bool": lambda: battle(PAIR, True),
    "`cycles` must be an int, not float": lambda: battle(PAIR, cycles=8e4),
    "`icws88` must be True or False, not int": lambda: battle(PAIR, icws88=1),
    "`preset` must be a str, not int": lambda: battle(PAIR, preset=94),
    "no keyword `coresize`": lambda: battle(PAIR, coresize=80),
    "`warriors` must be a list of warriors, not str": lambda: battle("mov 0, 1"),
    "`candidates` must be a list of warriors, not Warrior": lambda: score(IMP, PAIR),
    "`opponents[1]` must be a Warrior or its source": lambda: score(PAIR, [IMP, None]),
    "`b` must be a Warrior or its source": lambda: bout(IMP, CELL),
    "`code[0]` must be an Instruction, not str": lambda: Warrior(["mov 0, 1"]),
    "`name` must be a str": lambda: IMP.replace(name=None),
    "no keyword `c`": lambda: CELL.replace(c=1),
    "`a` must be an int, not str": lambda: Instruction("MOV", "I", "$", "0", "$", 1),
}
WRONG_VALUES = {
    "`opcode` cannot be `MVO`: it must be one of MOV ADD": lambda: CELL.replace(opcode="MVO"),
    "`b_mode` cannot be `%`": lambda: CELL.replace(b_mode="%"),
    "`b` cannot be so large": lambda: CELL.replace(b=10**5000),
    "`code` must have from 1 to 1000 instructions": lambda: Warrior(itertools.repeat(CELL)),
    "`start` cannot be 1: it must be from 0 to 0": lambda: Warrior([CELL], start=1),
    "`core_size` cannot be 0": lambda: Warrior([CELL], core_size=0),
    "`category` cannot be `95`": lambda: IMP.replace(category="95"),
    "`preset` cannot be `mega`: it must be one of 94,": lambda: battle(PAIR, preset="mega"),
    "`rounds` cannot be -1": lambda: battle(PAIR, -1),
    "`core_size` cannot be 80: it must be at least 2 times": lambda: battle(PAIR, core_size=80),
    "`distance` cannot be 50": lambda: battle(PAIR, distance=50),
    "`pspace_size` does not suit": lambda: battle(PAIR, pspace_size=8001),
    "`position_seed` cannot be 5: it must be from 100": lambda: battle(PAIR, position_seed=5),
    "`all_openings` needs two warriors, not 1": lambda: battle([IMP], all_openings=True),
    "`warriors` must have from 1 to 36 warriors": lambda: battle(range(10**12)),
    "`warriors[0]` is for a core size of 8000": lambda: battle(PAIR, preset="nano"),
    "`warriors[1]` has 2 instructions": lambda: battle([IMP, Warrior([CELL] * 2)], length=1),
    "`candidates[1]` uses LDP or STP": lambda: score([IMP, "stp 0, 0"], PAIR, preset="94nop"),
    "`opponents[0]` is not ICWS '88": lambda: score(PAIR, [assemble("nop 0")], preset="88"),
    "`candidates[1]` cannot fight": lambda: score([IMP, "mov"], PAIR),
    "`opponents` must have from 1 to": lambda: score(PAIR, []),
    "`threads` cannot be 0": lambda: score(PAIR, PAIR, threads=0),
    "`rounds` cannot be 7: it must be an even number": lambda: bout(IMP, IMP, rounds=7),
    "it is for a core size of 800": lambda: bout(IMP, IMP.replace(core_size=800)),
    "over the limit of 256 KiB": lambda: assemble("\n" * 10**7),
    "`cycles` cannot be `2000000`": lambda: behaviour(IMP, cycles=2_000_000),
    "`round` cannot be 0": lambda: turns(PAIR, 0),
    "`address` cannot be 8000": lambda: turns(PAIR).cell(8000),
    "`warrior` cannot be 2": lambda: turns(PAIR).queue(2),
    "the pickled warrior is damaged": lambda: Warrior._unpickle(
        ("ORG 0\n", 0, None), ("", "", "94", None)
    ),
}


@pytest.mark.parametrize("words", WRONG_TYPES)
def test_a_wrong_type_is_named(words):
    with pytest.raises(TypeError, match=re.escape(words)):
        WRONG_TYPES[words]()


@pytest.mark.parametrize("words", WRONG_VALUES)
def test_a_wrong_value_is_named(words):
    with pytest.raises(ValueError, match=re.escape(words)):
        WRONG_VALUES[words]()


def test_an_iterables_own_exception_is_passed_on():
    with pytest.raises(ZeroDivisionError):
        battle(f"jmp {1 // divisor}" for divisor in (1, 0))


def random_warrior(dice, core_size):
    def cell():
        a_mode, b_mode = dice.choices(dynahill.MODES, k=2)
        opcode, modifier = dice.choice(dynahill.OPCODES), dice.choice(dynahill.MODIFIERS)
        return Instruction(
            opcode, modifier, a_mode, dice.randint(-4, 4), b_mode, dice.randint(-4, 4)
        )

    code = [cell() for _ in range(dice.randint(1, 3))]
    return Warrior(code, core_size=core_size, pin=dice.choice([None, None, 0]))


@pytest.mark.parametrize(
    "call",
    [
        lambda warriors, settings: battle(warriors, 3, **settings),
        lambda warriors, settings: score(warriors, warriors, all_openings=True, **settings),
        lambda warriors, settings: list(turns(warriors, 2, **settings)),
        lambda warriors, settings: behaviour(warriors[0], **settings),
    ],
    ids=["battle", "score", "turns", "behaviour"],
)
def test_odd_settings_give_a_result_or_a_value_error(call):
    dice, results = random.Random(1984), 0
    for _ in range(600):
        settings = {name: dice.choice([1, 2, 3, 50]) for name in ("cycles", "processes")}
        core_size = dice.choice([1, 2, 3, 6, 7, 9, 13, 20, 31, 80])
        settings |= {"core_size": core_size, "length": dice.choice([1, 3, 3])}
        warriors = [random_warrior(dice, core_size) for _ in range(dice.randint(1, 3))]
        try:
            call(warriors, settings)
            results += 1
        except ValueError:
            pass
    assert 50 < results < 550
