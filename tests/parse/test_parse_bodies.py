"""Each header in bodies/ states, after `//=`, the facts of the function on that line."""

import re
from pathlib import Path

import pytest
from body_facts import describe

FOLDER = Path(__file__).parent / "bodies"
SUBJECTS = {"stores": "keeping", "removals": "keeping", "nulls": "null", "numbers": "checks", "parts": "parts"}


def functions_of(headers):
    declarations = headers.declarations
    return [*declarations.functions, *(one for record in declarations.records.values() for one in record.functions)]


def words(facts):
    return sorted(filter(None, re.sub(r" \(\S+\)", "", facts).strip().split("; ")))


@pytest.mark.parametrize("standard", ["c++20"])
@pytest.mark.parametrize("name", SUBJECTS)
def test_facts_are_as_stated(parse, name, standard):
    source = (FOLDER / f"{name}.h").read_text()
    headers = parse(source, extra_arguments=(f"-I{FOLDER}", f"-std={standard}"))
    own = (one for one in functions_of(headers) if one.location.file == "api.h" and not one.inherited_from)
    summaries = {one.location.line: headers.bodies.summaries.get(one.key) for one in own}
    wrong = []
    for number, line in enumerate(source.splitlines(), 1):
        code, marker, expected = line.partition("//=")
        if marker:
            found = describe(summaries[number], [SUBJECTS[name]]) if summaries[number] else "no summary"
            wrong += [f"{name}.h:{number}: {code.strip()} gives: {found}"] * (words(found) != words(expected))
    assert not wrong, "\n".join(wrong)
