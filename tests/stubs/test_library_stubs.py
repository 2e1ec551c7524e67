"""The stubs of real libraries are clean, and accept the scripts that run on those libraries."""

import shutil

import harness
import luals
import pytest

LIBRARIES = sorted(ini.parent for ini in (harness.ROOT / "tests/libraries").glob("*/api.ini"))
MISTAKE = 'require("api").noSuchName() -- expect: undefined-field'
FLAGGED = (
    "not pcall(",  # a deliberate mistake
    ":GetShape().m_p",  # only the running script knows the derived class
    ":getCollisionShape():getRadius()",
    "pcall(pugi.xpath_query,",  # LuaLS does not take a callable table for a function
)


@pytest.mark.parametrize("library", LIBRARIES, ids=lambda library: library.name)
def test_the_stubs_and_the_script_are_clean(library, tmp_path):
    harness.generate(library / "api.ini", tmp_path)
    lines = shutil.copy(library / "test.lua", tmp_path / "test.lua").read_text().split("\n")
    luals.write_files(tmp_path, {"mistake.lua": MISTAKE})
    findings = luals.check(tmp_path)
    assert luals.surprises(findings, "mistake.lua", MISTAKE) == []

    def is_meant(finding):
        if finding.file == "test.lua":  # which knows when a pointer is not null
            return finding.code == "need-check-nil" or any(text in lines[finding.line - 1] for text in FLAGGED)
        return finding.file == "mistake.lua"

    assert [finding for finding in findings if not is_meant(finding)] == []
