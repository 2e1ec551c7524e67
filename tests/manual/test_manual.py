"""Runs the examples of the README and the manual, and follows their links. pages.py says how a page is read."""

import os
import re
import shlex
import subprocess

import pytest
from harness import GENBINDINGS, ROOT, run
from pages import BLOCK, PAGES, matches, read_example
from program import PRELUDE, build, project_files, scripts, write

# The tutorial has a test of its own, and the code on the other page is that of genbindings itself.
NO_PROGRAM = ["tutorial", "architecture"]
EXAMPLES = {page: read_example(page) for page in PAGES if page.stem not in NO_PROGRAM}


def for_pages(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.stem)


@for_pages([page for page, example in EXAMPLES.items() if example.steps])
def test_the_scripts_do_what_the_page_says(page, tmp_path):
    example = EXAMPLES[page]
    write(scripts(example), tmp_path)
    printed = run([build(example), PRELUDE], tmp_path, env={**os.environ, "PAGE": page.name}).stdout.splitlines()
    # A line that matches is replaced by its pattern, so that a failure shows only the real differences.
    agreed = [said if matches(said, line) else line for said, line in zip(example.printed, printed, strict=False)]
    assert agreed + printed[len(agreed) :] == example.printed


@for_pages([page for page, example in EXAMPLES.items() if example.commands])
def test_the_commands_print_what_the_page_shows(page, tmp_path):
    example, folder = EXAMPLES[page], tmp_path / "game"
    write(project_files(example) | scripts(example), folder)
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    alias = f'exec 2>&1; genbindings() {{ {shlex.join(GENBINDINGS)} "$@"; }}'
    for command, shown in example.commands:
        output = run(["bash", "-c", f"{alias}\n{command}"], folder, env=environment, stdin=subprocess.DEVNULL).stdout
        lines = iter(output.splitlines())
        for expected in shown:
            assert any(matches(expected, line) for line in lines), f"{command} does not print: {expected}\n{output}"


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))


@for_pages([*PAGES, ROOT / "CHANGELOG.md"])
def test_the_links_lead_somewhere(page):
    def resolves(path, anchor):
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if not resolves(*link)] == []


def test_the_readme_lists_every_page():
    listed = {ROOT / path for path, _ in links(ROOT / "README.md")}
    assert [page.name for page in PAGES[1:] if page not in listed] == []
