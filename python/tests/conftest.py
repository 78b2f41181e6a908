import json
import os
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
WARRIORS = PROJECT / "crates/mars/benches/engine/warriors"


class Program:
    """The `dynahill` command, run among the benchmark's warriors."""

    path = os.environ["DYNAHILL"]

    def __call__(self, line, *words):
        command = [self.path, *line.split(), *map(str, words)]
        return subprocess.check_output(command, cwd=WARRIORS, text=True, timeout=120)

    def json(self, line, *words):
        return json.loads(self(line, *words, "--json"))


@pytest.fixture
def program():
    return Program()


@pytest.fixture
def source():
    return lambda name: (WARRIORS / f"{name}.red").read_text()


@pytest.fixture
def project():
    return PROJECT
