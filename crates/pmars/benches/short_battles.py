"""`make bench`: the CPU time of a short battle that has a process of its own, as scripts run it."""

import argparse
import itertools
import os
import shlex
import shutil
import statistics
import sys
from pathlib import Path

OWN_WARRIORS = Path(__file__).parents[2] / "mars/benches/engine/warriors"
NANO = "-b -k -r 142 -P -s 80 -c 800 -p 80 -l 5"
ONE_ROUND = "-b -k -r 1 -F 4000"
PAIRS, TRIES = 100, 7


def microseconds(command: list[str]) -> float | None:
    """The CPU time of one process, or None if it fails."""
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    process = os.posix_spawn(command[0], command, os.environ, file_actions=quiet)
    _, status, usage = os.wait4(process, 0)
    return None if status else (usage.ru_utime + usage.ru_stime) * 1e6


def mean_times(programs: list[list[str]], options: str, files: list[Path]) -> list[float]:
    """For each program, the mean over pairs of warriors of its median time. They take turns."""
    pairs = list(itertools.permutations(map(str, files), 2))
    step = max(1, len(pairs) // PAIRS) | 1
    medians: list[list[float]] = []
    for pair in pairs[::step]:
        commands = [[*program, *options.split(), *pair] for program in programs]
        tries = [[microseconds(command) or 0 for command in commands] for _ in range(TRIES)]
        # A warrior that one of them refuses tells nothing.
        if all(map(all, tries)):
            medians.append([statistics.median(times) for times in zip(*tries, strict=True)])
    if not medians:
        sys.exit(f"no two warriors fight with {options}")
    return [statistics.mean(times) for times in zip(*medians, strict=True)]


def program(words: str) -> list[str]:
    name, *arguments = shlex.split(words)
    path = shutil.which(name)
    if path is None:
        raise argparse.ArgumentTypeError(f"there is no program {name}")
    return [path, *arguments]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dynahill")
    parser.add_argument("--beside", type=program, help="another command that acts as pMARS does")
    parser.add_argument("--archive", type=Path, help="real warriors, in the folders 94 and NW")
    args = parser.parse_args()
    nanos = sorted(OWN_WARRIORS.glob("nano-*"))
    others = sorted(set(OWN_WARRIORS.iterdir()) - set(nanos))
    if args.archive:
        nanos, others = (sorted((args.archive / it).glob("*.red")) for it in ("NW", "94"))

    programs = [[args.dynahill, "mars"], program("true"), *filter(None, [args.beside])]
    print(f"{'a process a battle':20}{'CPU time':>12}{'to `true`':>12}", end="")
    print(f"{'to the other':>14}" if args.beside else "")
    for title, options, files in ("142 nano rounds", NANO, nanos), ("1 round", ONE_ROUND, others):
        ours, *peers = mean_times(programs, options, files)
        ratios = "".join(f"{ours / peer:{12 + 2 * place}.2f}" for place, peer in enumerate(peers))
        print(f"  {title:18}{ours:9.0f} µs{ratios}")


if __name__ == "__main__":
    main()
