"""Runs the runtime's lifetime effects over a hand-written module, on every Lua."""

from pathlib import Path

import pytest
from harness import EXPECT, HOST, WARNINGS, Toolchain, run

HERE = Path(__file__).parent
LUAJIT = Toolchain("luajit")
CLANG = Toolchain("lua5.4", "none", "clang++")


@pytest.mark.parametrize(
    ("compiler", "linker"),
    [(Toolchain(), Toolchain()), (CLANG, CLANG), (LUAJIT, Toolchain("lua5.1")), (LUAJIT, LUAJIT)],
    ids=["5.3", "5.4-clang", "5.1", "luajit"],
)
def test_effects(compiler, linker, tmp_path):
    objects = [compiler.cached_object(HERE / "effects_module.cpp", *WARNINGS), compiler.cached_object(HOST)]
    run([linker.link(objects, tmp_path / "host"), EXPECT, HERE / "effects.lua"])
