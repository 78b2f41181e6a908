"""Evolves a nano against a live hill's best nanos, and enters the winner."""

import argparse
import io
import json
import random
import sys
import tarfile
from urllib.error import HTTPError
from urllib.request import urlopen

from dynahill import MODES, MODIFIERS, Instruction, Warrior, assemble, score

OPCODES = ["MOV", "MOV", "MOV", "SPL", "SPL", "DJN", "JMP", "ADD", "JMZ", "SNE"]
POPULATION, PARENTS, OPPONENTS = 120, 15, 20


def best_nanos(hill: str) -> list[Warrior]:
    with urlopen(f"{hill}/api/v1/opponents.tar.gz?top=400", timeout=60) as reply:
        packed = io.BytesIO(reply.read())
    with tarfile.open(fileobj=packed) as archive:
        # Each file's name begins with its rank.
        files = [archive.extractfile(name) for name in sorted(archive.getnames())]
        sources = [file.read() for file in files if file]
    return [assemble(it, preset="nano") for it in sources if it.startswith(b";redcode-NW")]


def random_instruction() -> Instruction:
    a, b = random.randrange(80), random.randrange(80)
    opcode, modifier = random.choice(OPCODES), random.choice([*MODIFIERS, "I", "I", "I"])
    return Instruction(opcode, modifier, random.choice(MODES), a, random.choice(MODES), b)


def mutant(parent: Warrior) -> Warrior:
    code = list(parent.code)
    for line in random.sample(range(5), random.randint(1, 2)):
        field = random.choice(["opcode", "modifier", "a_mode", "a", "b_mode", "b"])
        changed = code[line].replace(**{field: getattr(random_instruction(), field)})
        code[line] = random.choice([changed, changed, random_instruction()])
    return parent.replace(code=code)


def evolve(opponents: list[Warrior], generations: int) -> Warrior:
    parents = [Warrior([random_instruction() for _ in range(5)], core_size=80)]
    for generation in range(1, generations + 1):
        children = [mutant(random.choice(parents)) for _ in range(POPULATION)]
        # Warriors with the same code are equal, so this leaves one of each.
        population = list(dict.fromkeys(parents + children))
        results = score(population, opponents, preset="nano", all_openings=True)
        scores = {it: result.score for it, result in zip(population, results, strict=True)}
        parents = sorted(population, key=lambda it: -scores[it])[:PARENTS]
        print(f"Generation {generation}: {scores[parents[0]]:.1f}", flush=True)
    return parents[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hill", help="its address, such as http://127.0.0.1:8080")
    parser.add_argument("author", help="your name")
    parser.add_argument("--generations", type=int, default=100)
    parser.add_argument("--seed", type=int)
    args = parser.parse_args()
    random.seed(args.seed)

    hill = args.hill.rstrip("/")
    opponents = best_nanos(hill)[:OPPONENTS] or sys.exit("There is no nano among its best 400.")
    winner = evolve(opponents, args.generations)
    winner = winner.replace(name=f"Mite {winner.md5[:6]}", author=args.author)
    source = str(winner).replace("\n;assert", "\n;evolver evolve_nano.py\n;assert", 1)
    print(source)
    try:
        with urlopen(f"{hill}/api/v1/entries", source.encode(), timeout=60) as reply:
            receipt = json.load(reply)
    except HTTPError as refusal:
        sys.exit(f"The hill refused it: {refusal.read().decode()}")
    print(f"Entered as {receipt['url']}\nKeep this link to take it back: {receipt['retire_url']}")


if __name__ == "__main__":
    main()
