from collections.abc import Iterable
from typing import TypeAlias, final

from typing_extensions import Self, Unpack

from ._records import Battle, Behaviour, Bout, Score, Settings, Turn

__all__ = [
    "MODES",
    "MODIFIERS",
    "OPCODES",
    "PRESETS",
    "Instruction",
    "Round",
    "Warrior",
    "__version__",
    "assemble",
    "battle",
    "behaviour",
    "bout",
    "score",
    "turns",
]

_Entrant: TypeAlias = Warrior | str | bytes

__version__: str
OPCODES: tuple[str, ...]
MODIFIERS: tuple[str, ...]
MODES: tuple[str, ...]
PRESETS: tuple[str, ...]

@final
class Instruction:
    def __new__(
        cls, opcode: str, modifier: str, a_mode: str, a: int, b_mode: str, b: int
    ) -> Self: ...
    @property
    def opcode(self) -> str: ...
    @property
    def modifier(self) -> str: ...
    @property
    def a_mode(self) -> str: ...
    @property
    def a(self) -> int: ...
    @property
    def b_mode(self) -> str: ...
    @property
    def b(self) -> int: ...
    def replace(
        self,
        *,
        opcode: str = ...,
        modifier: str = ...,
        a_mode: str = ...,
        a: int = ...,
        b_mode: str = ...,
        b: int = ...,
    ) -> Instruction: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Warrior:
    def __new__(
        cls,
        code: Iterable[Instruction],
        *,
        start: int = ...,
        pin: int | None = ...,
        core_size: int = ...,
        name: str = ...,
        author: str = ...,
        category: str = ...,
    ) -> Self: ...
    @property
    def code(self) -> tuple[Instruction, ...]: ...
    @property
    def start(self) -> int: ...
    @property
    def pin(self) -> int | None: ...
    @property
    def core_size(self) -> int: ...
    @property
    def name(self) -> str: ...
    @property
    def author(self) -> str: ...
    @property
    def category(self) -> str: ...
    @property
    def source(self) -> str | None: ...
    @property
    def md5(self) -> str: ...
    def replace(
        self,
        *,
        code: Iterable[Instruction] = ...,
        start: int = ...,
        pin: int | None = ...,
        core_size: int = ...,
        name: str = ...,
        author: str = ...,
        category: str = ...,
    ) -> Warrior: ...
    def __len__(self) -> int: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Round:
    @property
    def positions(self) -> list[int]: ...
    @property
    def alive(self) -> list[bool]: ...
    def cell(self, address: int) -> Instruction: ...
    def queue(self, warrior: int) -> list[int]: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> Turn: ...

def assemble(
    text: str | bytes,
    *,
    warriors: int | None = None,
    rounds: int | None = None,
    **settings: Unpack[Settings],
) -> Warrior: ...
def battle(
    warriors: Iterable[_Entrant],
    rounds: int | None = None,
    *,
    position_seed: int | None = None,
    all_openings: bool | None = None,
    **settings: Unpack[Settings],
) -> Battle: ...
def score(
    candidates: Iterable[_Entrant],
    opponents: Iterable[_Entrant],
    rounds: int | None = None,
    *,
    position_seed: int | None = None,
    all_openings: bool | None = None,
    threads: int | None = None,
    **settings: Unpack[Settings],
) -> list[Score]: ...
def bout(
    a: _Entrant, b: _Entrant, *, seed: int | None = None, rounds: int | None = None
) -> Bout: ...
def behaviour(warrior: _Entrant, **settings: Unpack[Settings]) -> Behaviour: ...
def turns(
    warriors: Iterable[_Entrant],
    round: int | None = None,
    *,
    position_seed: int | None = None,
    all_openings: bool | None = None,
    **settings: Unpack[Settings],
) -> Round: ...
