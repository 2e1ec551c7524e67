"""Debian's unmodified headers: as they are, and with the worked rules in config/libraries/."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from harness import DEFAULT, HOST, ROOT, WARNINGS, Toolchain, build_case, case_flags, generate, run

HERE = Path(__file__).parent
LIBRARIES = sorted(script.parent.name for script in HERE.glob("*/test.lua"))
# The large ones are compiled once. Their rules are still checked by clang.
RUN_WITH_RULES = sorted(script.parent.name for script in HERE.glob("*/rules.lua"))


def generate_with_rules(name, work):
    return generate(ROOT / "config" / "libraries" / f"{name}.ini", work / "out", "-D", "prefix=api")


def reachable(name, work):
    """By the report: how many of the listed functions are bound, and how many are listed."""
    report = json.loads((work / "out" / "api.report.json").read_text())
    bound = {entry["lua"].split(".", 1)[1] for entry in report["declarations"] if entry["status"] == "bound"}
    listed = (HERE / name / "functions.txt").read_text().split()
    return sum(path in bound or f"{path}_" in bound for path in listed), len(listed)


@pytest.mark.parametrize("name", LIBRARIES)
def test_library_runs_and_survives_misuse_without_rules(name, tmp_path):
    host = build_case(HERE / name, tmp_path)
    run([host, "test.lua"], tmp_path)
    loaded = re.search(r"(\d+)/", run([host, HERE / "reachable.lua"], tmp_path).stdout)
    assert int(loaded[1]) >= reachable(name, tmp_path)[0]

    environment = {**os.environ, "LUA_PATH": str(ROOT / "tests/samples/sweeps/?.lua")}
    swept = run([host, "sweep.lua"], tmp_path, env=environment).stdout
    print(swept)
    assert int(re.search(r"nil: \d+ taken, (\d+) refused", swept)[1]) > 20


def test_nine_tenths_are_reachable_without_rules(tmp_path):
    counts = []
    for name in LIBRARIES:
        generate(HERE / name / "api.ini", tmp_path / name / "out")
        counts.append(reachable(name, tmp_path / name))
    assert sum(found for found, _ in counts) >= 0.90 * sum(listed for _, listed in counts)


@pytest.mark.parametrize("name", LIBRARIES)
def test_rules_reach_96_percent_and_compile_with_clang(name, tmp_path):
    sources = generate_with_rules(name, tmp_path)
    found, listed = reachable(name, tmp_path)
    assert found >= 0.96 * listed
    includes = [flag for flag in case_flags(HERE / name) if flag.startswith("-I")]
    run([*Toolchain(compiler="clang++", sanitizer="none").command, *WARNINGS, *includes, "-fsyntax-only", *sources])


@pytest.mark.parametrize("name", RUN_WITH_RULES)
def test_rules_work(name, tmp_path):
    sources = [*generate_with_rules(name, tmp_path), DEFAULT.cached_object(HOST)]
    shutil.copy(HERE / name / "rules.lua", tmp_path)
    run([DEFAULT.link(sources, "host", *WARNINGS, *case_flags(HERE / name), cwd=tmp_path), "rules.lua"], tmp_path)
