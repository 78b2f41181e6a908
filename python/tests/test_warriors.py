import copy
import pickle

import pytest

from dynahill import AssemblyError, Instruction, Warrior, assemble, battle

IMP = Instruction("MOV", "I", "$", 0, "$", 1)
TAPPER = ";redcode-88\n;name Tapper\n;author Us\nhit dat #0\ngo add #7, hit\njmp go\nend go\n"


def test_a_source_gives_its_code_and_names():
    warrior = assemble(TAPPER)
    assert list(map(str, warrior.code)) == ["DAT.F #0, #0", "ADD.AB #7, $-1", "JMP.B $-1, $0"]
    assert (warrior.name, warrior.author, warrior.category) == ("Tapper", "Us", "88")
    assert (warrior.start, len(warrior), warrior.source) == (1, 3, TAPPER)


def test_a_files_bytes_may_be_saved_in_any_way():
    saved = TAPPER.replace("\n", "\r\n")
    assert {assemble(saved.encode(it)) for it in ("utf-16", "utf-8-sig")} == {assemble(TAPPER)}


def test_a_listing_gives_the_warrior_that_it_lists(program, source):
    assert assemble(program("mars -r 0 scanner.red")) == assemble(source("scanner"))


def test_the_md5_is_the_hills(program, tmp_path):
    (tmp_path / "a.red").write_text(TAPPER)
    assert assemble(TAPPER).md5 == program.json("check", tmp_path / "a.red")["md5"]


def test_the_settings_reach_the_assembler():
    text = "dat CORESIZE / 4, MAXPROCESSES\ndat WARRIORS, ROUNDS"
    code = assemble(text, preset="tiny", processes=9, warriors=3, rounds=7).code
    assert [(it.a, it.b) for it in code] == [(200, 9), (3, 7)]


def test_a_bad_source_raises_with_all_its_problems():
    with pytest.raises(AssemblyError, match="(?s)`text`.*`nowhere`.*mov 0, nowhere") as raised:
        assemble(";assert 1\nmov 0, nowhere\nmov 0 1\n")
    problems = pickle.loads(pickle.dumps(raised.value)).problems
    assert [(it.severity, it.line) for it in problems] == [("error", 2), ("error", 3)]
    assert "comma" in problems[1].help


def test_an_empty_source_is_refused():
    with pytest.raises(AssemblyError, match="error: source: there are no instructions"):
        assemble(";name Hollow\n")


def test_numbers_are_taken_modulo_the_core():
    warrior = Warrior([IMP.replace(a=-81, b=41)], core_size=80)
    assert warrior.code == (IMP.replace(a=-1, b=-39),)
    assert warrior.category == "NW"


def test_a_change_gives_a_copy_without_the_source():
    warrior = assemble(TAPPER)
    changed = warrior.replace(code=[*warrior.code, IMP])
    assert (len(warrior), len(changed), changed.start, changed.name) == (3, 4, 1, "Tapper")
    assert (changed.source, warrior.replace(name="Other").source) == (None, TAPPER)


@pytest.mark.parametrize("name", ["stone", "switcher", "nano-paper"])
def test_a_printed_warrior_can_be_entered(name, source, program, tmp_path):
    preset = "nano" if "nano" in name else "94"
    warrior = assemble(source(name), preset=preset).replace(name="Two\nlines", author="Us")
    (tmp_path / "a.red").write_text(str(warrior))
    check = program.json("check", tmp_path / "a.red")
    assert (check["name"], check["category"]) == ("Two lines", warrior.category)
    assert assemble(str(warrior), preset=preset) == warrior


def test_code_that_88_cannot_express_is_not_printed_as_other_code():
    warrior = Warrior([IMP.replace(modifier="X")], category="88")
    assert assemble(str(warrior)) == warrior


def test_warriors_are_equal_by_their_code():
    warriors = [Warrior([IMP], name="A"), assemble("mov 0, 1"), Warrior([IMP], core_size=80)]
    assert len(set(warriors)) == 2
    assert warriors[0] == warriors[1] != warriors[2]
    assert warriors[0] != Warrior([IMP], pin=1)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_pickle_keeps_everything(protocol):
    warrior = assemble("pin 7\n" + TAPPER.split("\n", 1)[1]).replace(category="ln")
    things = [warrior, IMP, battle([warrior, warrior], 2)]
    loaded = pickle.loads(pickle.dumps(things, protocol))
    assert loaded == things == copy.deepcopy(things)
    assert (str(loaded[0]), loaded[0].source, loaded[0].pin) == (str(warrior), warrior.source, 7)


def test_an_instruction_prints_as_it_is_built():
    assert eval(repr(IMP.replace(b=-3))) == Instruction("mov", "i", "$", 0, "$", -3)
