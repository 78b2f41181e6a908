"""What needs an interpreter of its own: signals, limits, threads and forks."""

import signal
import subprocess
import sys
import threading

import pytest

ENDLESS = {
    "score": "score(['jmp 0'] * 9, ['jmp 0'], 10**9, cycles=4 * 10**9)",
    "battle": "battle(['ldp 0, 0\\njmp 0'] * 2, 4 * 10**9)",
    "turns": "turns(['ldp 0, 0\\njmp 0'] * 2, 4 * 10**9)",
}


def python(script):
    command = [sys.executable, "-u", "-c", f"from dynahill import *\n{script}"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def output(process):
    with process:
        try:
            printed, _ = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == 0
    return printed


@pytest.mark.parametrize("name", ENDLESS)
def test_other_threads_run_during_a_fight_and_ctrl_c_ends_it(name):
    process = python(f"""
import signal, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
def watch():
    start = time.process_time()
    while time.process_time() < start + 0.3:
        time.sleep(0.01)
    print('fighting')
threading.Thread(target=watch).start()
try:
    {ENDLESS[name]}
except KeyboardInterrupt:
    print(battle(['jmp 0', 'dat 0']).wins)
""")
    watchdog = threading.Timer(60, process.kill)
    watchdog.start()
    first = process.stdout.readline()
    watchdog.cancel()
    process.send_signal(signal.SIGINT)
    assert first + output(process) == "fighting\n[1, 0]\n"


def test_a_forked_process_can_score_after_its_parent():
    process = python("""
import multiprocessing
def points(warrior):
    return score([warrior], ['dat 0'])[0]
points('jmp 0')
with multiprocessing.get_context('fork').Pool(2) as pool:
    print([it.score for it in pool.map(points, [assemble('jmp 0'), assemble('dat 0')])])
""")
    assert output(process) == "[300.0, 150.0]\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
@pytest.mark.parametrize(
    "call",
    [
        "battle(['jmp 0'] * 36, core_size=2**24, pspace_size=2**24)",
        "battle(['spl 0\\njmp -1'] * 2, cycles=2**31, processes=2**31)",
        "score(['jmp 0'] * 4, ['jmp 0'] * 4, core_size=2**24, threads=8)",
        "score([assemble('jmp 0')] * 10**5, [assemble('jmp 0')] * 10**5)",
        "turns(['jmp 0'] * 8, core_size=2**24, pspace_size=2**24)",
    ],
)
def test_settings_that_need_too_much_memory_raise(call):
    process = python(f"""
import resource
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
try:
    {call}
except MemoryError as error:
    print(error)
""")
    assert "MiB of memory" in output(process)
