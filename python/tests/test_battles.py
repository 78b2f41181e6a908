import dataclasses

import pytest

from dynahill import AssemblyError, assemble, battle, behaviour, bout, score, turns

NANOS = ["nano-clear", "nano-paper"]
SMALL = {"core_size": 800, "cycles": 900, "processes": 9, "length": 30, "distance": 40}


@pytest.mark.parametrize(
    ("names", "flags", "keywords"),
    [
        (["stone", "paper"], "-r 50 -F 4000", {"rounds": 50, "position_seed": 4000}),
        (["switcher", "ring"], "-r 20 -f -S 3", {"rounds": 20, "pspace_size": 3}),
        (["scanner", "stone"], "-f", {}),
        (NANOS, "--preset nano -P -f", {"preset": "nano", "all_openings": True}),
        (NANOS, "-r 30 -f -s 800 -c 900 -p 9 -l 30 -d 40", {"rounds": 30, **SMALL}),
    ],
)
def test_a_duel_ends_as_in_mars(names, flags, keywords, source, program):
    result = battle([source(name) for name in names], **keywords)
    printed = program(f"mars -bk {flags}", *(f"{name}.red" for name in names))
    assert printed.splitlines() == [f"{wins} {result.ties}" for wins in result.wins]
    assert result.losses == result.wins[::-1]
    assert result.points == [3 * wins + result.ties for wins in result.wins]


def test_a_melee_ends_as_in_mars(source, program):
    names = ["stone", "paper", "scanner", "switcher"]
    result = battle([assemble(source(name)) for name in names], 30, position_seed=777)
    printed = program("mars -bk -r 30 -F 777", *(f"{name}.red" for name in names))
    rows = zip(result.points, result.survivals, result.losses, strict=True)
    expected = [[points, *survivals, losses] for points, survivals, losses in rows]
    assert [list(map(int, line.split())) for line in printed.splitlines()] == expected
    assert sum(result.wins) + result.ties == 30


def test_a_score_is_that_of_benchmark(source, program):
    report = program.json("benchmark stone.red paper.red")
    [result] = score([source("stone")], [source("paper")])
    assert (result.wins, result.ties, result.losses) == tuple(
        report[key] for key in ("wins", "ties", "losses")
    )
    assert result.score == pytest.approx(report["score"])


@pytest.mark.parametrize("threads", [None, 1, 3])
def test_all_fight_all_on_any_number_of_threads(threads, source):
    warriors = [source(name) for name in NANOS] + ["dat 0", "mov 0, 1"]
    keywords = {"rounds": 1200, "position_seed": 9, "preset": "nano"}
    results = score(warriors, warriors[:3], threads=threads, **keywords)
    for candidate, result in zip(warriors, results, strict=True):
        duels = [battle([candidate, opponent], **keywords) for opponent in warriors[:3]]
        expected = [(it.wins[0], it.ties, it.wins[1]) for it in duels]
        assert [(it.wins, it.ties, it.losses) for it in result.against] == expected
        assert result.score == pytest.approx(sum(it.points[0] for it in duels) / 36)


def test_no_candidates_have_no_scores():
    assert score([], ["jmp 0"]) == []


@pytest.mark.parametrize("tags", [("94", "ln"), ("88", "PW"), ("NW", "DS"), ("NW", "NW")])
def test_a_bout_is_that_of_the_command(tags, source, program, tmp_path):
    code = {"88": "add #4, 3\nmov 2, @2\njmp -2\n", "PW": source("switcher")}
    code["NW"] = "spl #0, <55\nmov 2, <-1\ndjn -1, {-20\n"
    files, warriors = [tmp_path / "a.red", tmp_path / "b.red"], []
    for tag, file in zip(tags, files, strict=True):
        text = code.get(tag, source("stone")).replace(";redcode", ";")
        file.write_text(f";redcode-{tag}\n{text}")
        warriors.append(assemble(file.read_bytes(), preset="nano" if tag == "NW" else "94"))
    expected = program.json("bout --seed 5 --rounds 20", *files)
    expected["bonus"] = expected["bonus"] and tuple(
        expected["bonus"][key] for key in ("of_rounds", "of_wins")
    )
    for pair in warriors, [file.read_text() for file in files]:
        result = dataclasses.asdict(bout(*pair, seed=5, rounds=20))
        assert result == {key: expected[key] for key in result}


def test_a_built_nano_fights_a_larger_warrior_as_a_swarm(source):
    nano = assemble(source("nano-paper"), preset="nano")
    built = nano.replace(code=nano.code[:-1])
    assert [it.copies for it in bout(built, source("stone"), rounds=4).series] == [6, 15]


def test_a_bout_refuses_code_that_its_category_does_not_allow(source):
    with pytest.raises(AssemblyError, match="(?s)`b`.*'88 has no"):
        bout("jmp 0", assemble(source("paper")).replace(category="88"))


def test_a_behaviour_is_that_of_style(source, program):
    expected = program.json("style paper.red")
    found = dataclasses.asdict(behaviour(assemble(source("paper"))))
    assert found == {key: expected[key] for key in found} | {"traits": tuple(expected["traits"])}
    assert found["style"] == "paper"


def test_a_behaviour_is_found_in_any_core():
    found = behaviour("mov 0, 1", preset="tiny")
    assert found.style == "imp"
    assert 100 < found.cells_written <= 800


def test_the_turns_rebuild_the_core_and_end_as_the_round_does(source):
    warriors = [source("nano-clear"), source("nano-paper")]
    keywords = {"preset": "nano", "position_seed": 30}
    alive = []
    for number in range(1, 9):
        fight = turns(warriors, number, **keywords)
        core = [fight.cell(address) for address in range(80)]
        for turn in fight:
            assert turn.instruction == core[turn.address]
            for write in turn.writes:
                assert write.before == core[write.address]
                core[write.address] = write.after
        assert core == [fight.cell(address) for address in range(80)]
        assert fight.alive == [bool(fight.queue(warrior)) for warrior in range(2)]
        alive.append(fight.alive)
    result = battle(warriors, 8, **keywords)
    assert result.wins == [alive.count([True, False]), alive.count([False, True])]


def test_a_turn_tells_what_it_read_and_queued():
    turn = next(turns(["jmz 3, @1\ndat 0, 1"]))
    assert {(it.address, it.part, it.purpose) for it in turn.reads} >= {
        (1, "b", "pointer"),
        (2, "b", "test"),
    }
    assert (turn.warrior, turn.cycle, turn.queued) == (0, 1, [3])


def test_a_bout_fights_the_code_that_the_warrior_holds():
    warrior = assemble("for MAXPROCESSES == 8\njmp 0\nrof\ndat 0\n", preset="lp")
    assert bout(warrior, "jmp 1\ndat 0", rounds=2).wins == 2


def test_a_nano_prints_as_it_fights_in_both_cores():
    text = "spl #0, <-9\nmov 2, >45\njmp -1, <50"
    nano = assemble(text, preset="nano")
    assert assemble(str(nano)) == assemble(text)
    assert ">-35" in str(nano.replace(start=1))
    assert assemble(str(nano), preset="nano") == nano


def test_what_was_assembled_as_88_gets_the_bonus():
    assert bout(assemble("jmp 0", preset="88"), "jmp 0", rounds=2).bonus


def test_a_setting_of_none_is_not_given():
    nano = assemble("mov 0, 1", preset="nano")
    assert behaviour(nano, preset=None) == behaviour(nano)
