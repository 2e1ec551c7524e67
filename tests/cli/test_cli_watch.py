import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

WATCH = """
import signal, sys, stand_in_pipeline, genbindings.cli
signal.signal(signal.SIGINT, signal.default_int_handler)  # a test run in the background inherits "ignore"
sys.exit(genbindings.cli.main(["--watch"], stand_in_pipeline.generate))
"""


@pytest.fixture
def watcher(project):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
    command = [sys.executable, "-c", WATCH]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        guard_against_hanging = threading.Timer(120, process.kill)
        guard_against_hanging.start()
        yield process
        guard_against_hanging.cancel()
        process.kill()


def prints(process, text):
    return any(text in line for line in process.stdout)


def test_watch_follows_edits_survives_errors_and_stops_cleanly(project, watcher):
    assert prints(watcher, "watching for changes")
    project.append("pets.h", "Cat\n")
    assert prints(watcher, "added   pets.cat")
    project.append("pets.h", "error\n")
    assert prints(watcher, "unknown type")
    Path("pets.h").write_text("Dog\n")
    assert prints(watcher, "added   pets.dog")
    project.add_module("duel", "Dice\n")
    assert prints(watcher, "duel: 1 bound")
    Path("src").mkdir()
    project.append("config/duel.ini", "sources = ../src/**/*.cpp\n")
    assert prints(watcher, "matches no C++ source")
    assert prints(watcher, "watching for changes")
    Path("src/dice.cpp").touch()
    assert prints(watcher, "duel: 1 bound")
    watcher.send_signal(signal.SIGINT)
    assert "Traceback" not in watcher.stdout.read()
    assert watcher.wait() == 0
