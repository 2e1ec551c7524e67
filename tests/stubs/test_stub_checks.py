"""The language server accepts correct scripts, and flags each line that is marked with `-- expect:`."""

from pathlib import Path

import luals
import pytest
from genbindings.emit.luals import render_stubs
from sample_api import game_api, globals_api, large_api, physics_api, settings_for

SCRIPTS = {path.name: path.read_text() for path in sorted(Path(__file__).with_name("scripts").glob("*.lua"))}


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspace")
    for api in (game_api(), physics_api(), globals_api()):
        luals.write_files(folder, render_stubs(api, settings_for(api)))
    luals.write_files(folder, SCRIPTS)
    return luals.check(folder)


def test_the_stubs_themselves_are_clean(findings):
    assert [each for each in findings if each.file not in SCRIPTS] == []


@pytest.mark.parametrize("name", SCRIPTS)
def test_script(findings, name):
    assert "-- expect:" in SCRIPTS[name]
    assert luals.surprises(findings, name, SCRIPTS[name]) == []


def test_a_module_in_several_files_loads_with_default_settings(tmp_path):
    api = large_api(classes=220, methods=4, functions=900)
    stubs = render_stubs(api, settings_for(api))
    lines = ['local module = require("big")']
    lines += [f"module.Big{n}():m{n // 2}_1(big.Big{n}:new():m{n}_0(1) and 1 or 2)" for n in range(0, 220, 11)]
    lines += [f"module.f{n}(1) big.f{n}(1)" for n in range(0, 900, 45)]
    lines += ["module.Big219():m0_0('far') -- expect: param-type-mismatch", "big.f900(1) -- expect: undefined-field"]
    script = "\n".join(lines)
    luals.write_files(tmp_path, {**stubs, "main.lua": script})
    assert sum(len(text) for text in stubs.values()) > 500_000
    assert luals.surprises(luals.check(tmp_path), "main.lua", script) == []
