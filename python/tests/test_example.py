import json
import os
import re
import subprocess
import sys
import tempfile
import time
from urllib.request import urlopen

import pytest

from dynahill import assemble

SETTINGS = {
    "CONFIG": "/dev/null",
    "LISTEN": "127.0.0.1:0",
    "SMTP_LISTEN": "127.0.0.1:0",
    "INTERVAL": "off",
    "ROUNDS": "4",
    "SEGMENT_SIZE": "16",
    "BUILTIN_POOL": "48",
    "STARTER_HILL": "false",
    "SEED": "tests",
}


def wait_for(find):
    deadline = time.monotonic() + 180
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def get(url):
    with urlopen(url, timeout=60) as reply:
        return json.load(reply)


@pytest.fixture
def hill(program, tmp_path):
    """The address of a small hill that has been founded."""
    log = tmp_path / "log"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, log.open("w") as file:
        # Under root, PostgreSQL runs as another user.
        os.chmod(folder, 0o755)
        env = {f"DYNAHILL_{name}": value for name, value in SETTINGS.items()}
        env |= {"DYNAHILL_DATA": f"{folder}/data", "PATH": os.environ["PATH"]}
        with subprocess.Popen([program.path, "serve"], env=env, stdout=file) as server:
            try:
                url = wait_for(lambda: re.search("DynaHill is at (.*)/\n", log.read_text()))[1]
                wait_for(lambda: any(it["rank"] for it in get(f"{url}/api/v1/warriors")["items"]))
                yield url
            finally:
                server.terminate()


def test_the_example_evolves_a_nano_and_enters_it(hill, project):
    example = [sys.executable, project / "python/examples/evolve_nano.py", hill, "Test Author"]
    printed = subprocess.check_output(
        [*example, "--generations", "10", "--seed", "1"], text=True, timeout=180
    )
    scores = [float(it) for it in re.findall(r"Generation \d+: (.*)", printed)]
    assert (len(scores), scores[-1] > scores[0]) == (10, True)

    number = re.search(r"Entered as .*/(\d+)", printed)[1]
    entered = get(f"{hill}/api/v1/warriors/{number}")
    assert (entered["category"], entered["author"]) == ("NW", "Test Author")
    assert entered["texts"]["evolver"] == "evolve_nano.py"
    assert assemble(entered["texts"]["source"], preset="nano") == assemble(printed, preset="nano")
