"""The plain values that the simulator takes and returns. The Rust code fills them by position."""

from dataclasses import dataclass
from typing import Literal, TypedDict

from ._native import Instruction


class Settings(TypedDict, total=False):
    """The keywords that choose a core and its limits. They are named as a side hill's rules are."""

    preset: str | None
    """Where the others come from, such as "nano". Without one, they are pMARS's defaults."""
    core_size: int | None
    cycles: int | None
    """Cycles until a tie."""
    processes: int | None
    """The most processes of a warrior."""
    length: int | None
    """The most instructions of a warrior."""
    distance: int | None
    """The least distance between warriors, by default the length."""
    pspace_size: int | None
    pspace: bool | None
    """Whether LDP and STP are allowed."""
    icws88: bool | None
    """Whether only ICWS '88 is."""


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing that is wrong with a source."""

    severity: Literal["error", "warning", "note"]
    line: int | None
    """From 1, or None for the source as a whole."""
    message: str
    help: str | None


class AssemblyError(ValueError):
    """A source cannot fight. It prints each of its `problems` with the line and a caret."""

    def __init__(self, message: str, problems: list[Problem]) -> None:
        super().__init__(message, problems)
        self.problems = problems

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True, slots=True)
class Battle:
    """How a battle's rounds ended. Each list has a figure for each warrior, in load order."""

    rounds: int
    wins: list[int]
    """The rounds that it alone survived."""
    ties: int
    """The rounds that more than one warrior survived."""
    losses: list[int]
    """The rounds in which it died."""
    points: list[int]
    """Its score, as pMARS prints it."""
    survivals: list[list[int]]
    """The rounds that it survived among 1, 2, ... survivors."""


@dataclass(frozen=True, slots=True)
class Tally:
    """A candidate's rounds against one opponent."""

    wins: int
    ties: int
    losses: int
    score: float
    """Three points a win and one a tie, per 100 rounds."""


@dataclass(frozen=True, slots=True)
class Score(Tally):
    """A candidate's rounds against all the opponents together."""

    against: list[Tally]
    """Those against each, in the order of the opponents."""


@dataclass(frozen=True, slots=True)
class Series:
    """The rounds of a bout that one pMARS command plays, as the first warrior sees them."""

    copies: int
    """How often the warrior that loads second was loaded."""
    position_seed: int
    rounds: int
    wins: int
    losses: int
    ties: int
    command: str
    """How pMARS plays it, with A and B for the two warriors' load files."""


@dataclass(frozen=True, slots=True)
class Bout:
    """A bout under the hill's rules, as the first warrior sees it."""

    wins: int
    losses: int
    ties: int
    won: bool
    """Whether the verdict is its victory."""
    decided_by: Literal["wins", "bonus", "coin", "ties"]
    """With "ties", every round was a tie, and both lose."""
    seed: int
    rounds: int
    max_processes: int
    """The process limit that was drawn."""
    bonus: tuple[int, int] | None
    """If an '88 warrior fought, the percentages of the rounds and of its wins that it gained."""
    series: list[Series]
    """One for a duel, and two for a melee."""


@dataclass(frozen=True, slots=True)
class Behaviour:
    """What a warrior does in the core. The figures are means over rounds against fixed partners."""

    style: str
    """One of paper, scanner, stone, imp, clear, vampire and other."""
    traits: tuple[str, ...]
    """Any of quickscan, boots, imps, stuns, one-shot and switcher."""
    processes_made: int
    """Processes that its splits added in a round."""
    cells_written: int
    """Different cells that it wrote in a round."""
    cycles_survived: int
    """Cycles until it died. A round that it survived counts in full."""


@dataclass(frozen=True, slots=True)
class Read:
    """A read that had an effect."""

    address: int
    part: Literal["a", "b", "whole"]
    purpose: Literal["pointer", "value", "test"]


@dataclass(frozen=True, slots=True)
class Write:
    """A write, which may leave the cell as it was."""

    address: int
    before: Instruction
    after: Instruction


@dataclass(frozen=True, slots=True)
class Turn:
    """One executed instruction."""

    warrior: int
    """Whose turn it was, from 0 in load order."""
    cycle: int
    """Which of that warrior's turns it was, from 1."""
    address: int
    instruction: Instruction
    reads: list[Read]
    writes: list[Write]
    queued: list[int]
    """The processes that it queued. With none, its process has died."""
