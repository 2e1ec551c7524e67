"""Imports run one way, printed text stays in emit, and each rule has its annotation and its place in the manual."""

import ast
import re

import pytest
from genbindings.model.meanings import Meaning
from genbindings.resources import PACKAGE_DIR, RUNTIME_DIR
from harness import ROOT

PLANNING = ["select", "conversions", "lifetimes", "bind"]
MAY_IMPORT = {
    "model": [],
    **{stage: ["model"] for stage in ("config", "parse", "emit")},
    **{stage: ["model", *PLANNING[:index]] for index, stage in enumerate(PLANNING)},
}
PRINTED = re.compile(r"gb::|call\.\w+[(<]|_cast<|std::(move|forward|as_const)|inline void|---@|\bfun\(\w|table<")


def nodes_of(package):
    files = sorted((PACKAGE_DIR / package).rglob("*.py"))
    assert files
    return [(file.name, node) for file in files for node in ast.walk(ast.parse(file.read_text()))]


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_run_one_way(package):
    packages = {folder.name for folder in PACKAGE_DIR.iterdir() if folder.is_dir()} | {"pipeline", "cli"}
    wrong = [
        (file, name)
        for file, node in nodes_of(package)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in (f"{getattr(node, 'module', '')}.{alias.name}".lstrip(".") for alias in node.names)
        if name.startswith("genbindings.") and name.split(".")[1] in packages - {package, *MAY_IMPORT[package]}
    ]
    assert wrong == []


@pytest.mark.parametrize("package", ["model", *PLANNING])
def test_only_emit_holds_printed_text(package):
    texts = [(file, node.value) for file, node in nodes_of(package) if isinstance(node, ast.Constant)]
    assert [(file, text) for file, text in texts if isinstance(text, str) and PRINTED.search(text)] == []


@pytest.mark.parametrize("meaning", Meaning, ids=lambda meaning: meaning.value)
def test_a_rule_has_its_annotation_and_its_docs(meaning):
    macros = (RUNTIME_DIR / "include" / "genbindings" / "annotate.h").read_text()
    assert re.search(rf'#define {meaning.macro}\b.*"{meaning.value}[="]', macros)
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    assert meaning.value in manual and meaning.macro in manual
