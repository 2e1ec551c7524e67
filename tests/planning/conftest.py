import pytest
from genbindings.bind.module import plan_module
from genbindings.config.load import load_config
from genbindings.parse import Headers
from genbindings.select.templates import wishes_of
from harness import DEFAULT_INI, RUNTIME


class Module:
    """A plan's bindings and fields by their Lua name, or the end of it."""

    def __init__(self, plan):
        self.plan = plan

    def __getitem__(self, name):
        return next(one.bound for one in self.plan.entries if one.bound and f".{one.entry.lua}".endswith(f".{name}"))

    def skipped(self, name):
        return next(one.entry for one in self.plan.entries if not one.entry.bound and f"::{name}(" in one.entry.cpp)


@pytest.fixture
def bind(tmp_path):
    """Plans a header's text, with every doubtful call taken to compile."""

    def plan(code, rules="", includes=""):
        lines = "".join(f"#include <{name}>\n" for name in includes.split())
        (tmp_path / "api.h").write_text(f"{lines}namespace api {{ {code}\n}}")
        (tmp_path / "api.ini").write_text(DEFAULT_INI.replace("c++17", f"c++17 -I{RUNTIME / 'include'}") + rules)
        settings = load_config([tmp_path / "api.ini"]).modules[0]
        headers = Headers(settings)
        headers.instantiate(wishes_of(settings, headers.declarations))
        return Module(plan_module(settings, headers.declarations, headers.bodies, {}))

    return plan
