"""Whatever clang can parse ends up in the report, with a true name and reason."""

import json
from pathlib import Path

import pytest
from harness import DEFAULT_INI, generate

FLAGS = "-std=c++26 -fblocks -fenable-matrix"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    work = tmp_path_factory.mktemp("unusual")
    (work / "api.h").write_text(Path(__file__).with_name("unusual.h").read_text())
    (work / "api.ini").write_text(DEFAULT_INI.replace("-std=c++17", FLAGS) + "classes_need_extend = Odd\n")
    generate("api.ini", "out", cwd=work)
    return {entry["cpp"]: entry for entry in json.loads((work / "out" / "api.report.json").read_text())["declarations"]}


@pytest.mark.parametrize("name", ["api::early()", "api::Odd::Odd(int)", "api::Odd::now() const", "api::fr(api::Odd*)"])
def test_a_consteval_function_is_skipped_with_its_reason(report, name):
    assert "consteval" in report[name]["reason"]


def test_an_explicit_object_parameter_is_not_taken_for_an_argument(report):
    assert report["api::Odd::byValue(api::Odd me)"]["reason"] == "it has an explicit object parameter"


def test_a_constructor_template_has_its_parameters_and_a_fix(report):
    assert report["api::Vec::Vec(A&&...)"]["fix"] == "templates = new=api::Vec(PARAMETER_TYPES)"


def test_what_is_usual_is_bound_all_the_same(report):
    assert [report[f"api::Odd::{name}"]["status"] for name in ("deep", "N", "bits")] == ["bound", "bound", "skipped"]
