"""`make bench-python`: the package's speed beside exhaust-ma's, and on two cores beside one.

exhaust-ma is called through its C functions, which is quicker than its own Python classes. The
two take turns on the same battles, and must give the same results.
"""

import random
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import exhaust_ma  # type: ignore[import-not-found]
from _exhaust_ma import ffi, lib  # type: ignore[import-not-found]

import dynahill
from dynahill import Warrior

PASSES = 5
ONE_CORE_GOAL, TWO_CORE_GOAL = 2.5, 1.9


@dataclass
class Case:
    folder: str
    preset: str
    core_size: int
    cycles: int
    distance: int
    rounds: int
    pairs: int

    @property
    def seed(self) -> int:
        return self.core_size // 2


CASES = [Case("94", "94nop", 8000, 80_000, 100, 50, 150), Case("NW", "nano", 80, 800, 5, 142, 3000)]


def warriors_in(archive: Path, case: Case) -> list[Warrior]:
    """Those that both can fight: exhaust-ma's p-space is left out, and it reads CMP as SEQ."""
    warriors = []
    for file in sorted((archive / case.folder).glob("*.red")):
        try:
            warrior = dynahill.assemble(file.read_bytes(), preset=case.preset, pspace=False)
        except ValueError:
            continue
        code = [it.replace(opcode="SEQ") if it.opcode == "CMP" else it for it in warrior.code]
        warriors.append(warrior.replace(code=code))
    if len(warriors) < 2:
        sys.exit(f"{archive / case.folder} has no warriors; name a folder as ARCHIVE")
    return warriors


class Exhaust:
    """Plays pMARS's rounds in exhaust-ma, with all that can be prepared done beforehand."""

    def __init__(self, case: Case, warriors: list[Warrior]) -> None:
        settings = exhaust_ma.CoreSettings(case.core_size, case.core_size, 2, case.cycles)
        self.loaded = {it: exhaust_ma.Warrior.from_lines(settings, lines(it)) for it in warriors}
        lib.sim_alloc_bufs(2, case.core_size, case.core_size, case.cycles)
        self.core_size, self.positions = case.core_size, []
        state = case.seed - case.distance
        for _ in range(case.rounds):
            self.positions.append(case.distance + state % (case.core_size - 2 * case.distance + 1))
            state = state * 16807 % (2**31 - 1)

    def wins(self, first: Warrior, second: Warrior) -> list[int]:
        clear, load, fight = lib.sim_clear_core, lib.sim_load_warrior, lib.sim_mw
        one, other = self.loaded[first].code_ptr, self.loaded[second].code_ptr
        length, other_length = len(first), len(second)
        start, other_start = first.start, second.start
        starts, dead, wins, opener = ffi.new("field_t[2]"), ffi.new("unsigned[2]"), [0, 0], 0
        for position in self.positions:
            clear()
            load(0, one, length)
            load(position, other, other_length)
            starts[opener], starts[1 - opener] = start, (position + other_start) % self.core_size
            if fight(2, starts, dead) == 1:
                wins[1 ^ dead[0] ^ opener] += 1
            opener ^= 1
        return wins


def lines(warrior: Warrior) -> list[str]:
    marks = ["START" if place == warrior.start else "" for place in range(len(warrior))]
    return ["ORG START", *(f"{mark} {it}" for mark, it in zip(marks, warrior.code, strict=True))]


def one_core(case: Case, warriors: list[Warrior]) -> float:
    """exhaust-ma's CPU time over ours, for one call of `battle` a pair."""
    exhaust, dice, ours, theirs = Exhaust(case, warriors), random.Random(1), 0.0, 0.0
    for _ in range(case.pairs):
        pair = dice.sample(warriors, 2)
        start = time.process_time()
        wins = dynahill.battle(pair, case.rounds, position_seed=case.seed, preset=case.preset).wins
        between = time.process_time()
        expected = exhaust.wins(*pair)
        ours, theirs = ours + between - start, theirs + time.process_time() - between
        if wins != expected:
            sys.exit(f"{pair} won {wins} here, but {expected} in exhaust-ma")
    return theirs / ours


def two_cores(case: Case, warriors: list[Warrior]) -> float:
    """The wall time of `score` on one thread over that on two, which comes between two of those."""
    side = min(round(case.pairs**0.5), len(warriors))
    candidates, opponents = (random.Random(seed).sample(warriors, side) for seed in (1, 2))

    def seconds(threads: int) -> float:
        start = time.perf_counter()
        dynahill.score(candidates, opponents, case.rounds, preset=case.preset, threads=threads)
        return time.perf_counter() - start

    before, two, after = seconds(1), seconds(2), seconds(1)
    return (before + after) / 2 / two


def main() -> int:
    misses = 0
    measures: list[tuple[str, Callable[[Case, list[Warrior]], float], float]] = [
        ("one core to exhaust-ma", one_core, ONE_CORE_GOAL),
        ("two cores to one", two_cores, TWO_CORE_GOAL),
    ]
    for case in CASES:
        warriors = warriors_in(Path(sys.argv[1]), case)
        print(f"{len(warriors)} warriors of {case.folder}, {case.rounds} rounds a battle")
        for title, measure, goal in measures:
            ratios = [measure(case, warriors) for _ in range(PASSES)]
            median, each = statistics.median(ratios), " ".join(f"{it:.2f}" for it in ratios)
            print(f"  {title:24}{median:.2f}  of {each}; the goal is {goal}", flush=True)
            misses += median < goal
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
