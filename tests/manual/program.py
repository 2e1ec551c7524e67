"""Turns a page's example into a project, and builds it."""

import re
from pathlib import Path

from harness import DEFAULT, ROOT, RUNTIME, cached, digest, generate, project_content

PRELUDE = Path(__file__).with_name("prelude.lua")
_INI = """[DEFAULT]
prefix = game
target_namespace = game
headers = ../game.h
extra_arguments = -std=c++17
classes = .*
functions = .*
enums = .*
variables = .*
[game]
"""
# Each page gets only the headers that it needs, because parsing all of them would double its time.
_DECLARED_IN = {
    "algorithm": r"find|find_if|remove|remove_if|sort|min|max|clamp|copy|fill|count|count_if|any_of",
    "cmath": r"sqrt|hypot|abs|floor|sin|cos|pow",
    "cstddef": r"size_t|byte",
    "cstdint": r"u?int\d+_t",
    "cstdio": r"v?s?n?printf|puts",
    "cstdlib": r"malloc|free",
    "cstring": r"strlen|strcmp|strcpy|memcpy",
    "functional": r"function",
    "iostream": r"cout|cerr",
    "memory": r"(unique|shared|weak)_ptr|make_(unique|shared)|enable_shared_from_this",
    "numeric": r"accumulate",
    "stdexcept": r"\w+_error|invalid_argument|out_of_range",
    "string": r"to_string",
    "utility": r"pair|move|swap|exchange",
}
_NAMESAKES = """array atomic bitset chrono deque filesystem future list map mutex optional ostream set string
string_view thread tuple unordered_map unordered_set variant vector"""
_HOST = """#include <genbindings/genbindings.h>
#include <cstdio>
#include <cstdlib>
#include <lua.hpp>
#include "standard.h"
{includes}
static void runPageScript(lua_State* L, const char* file) {{
    lua_getglobal(L, "run_page_script");
    lua_pushstring(L, file);
    if (lua_pcall(L, 1, 0, 0) == LUA_OK) return;
    std::fprintf(stderr, "%s\\n", luaL_tolstring(L, -1, nullptr));
    std::_Exit(1);
}}
int main(int, char** argv) {{
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    lua_State* L = luaL_newstate();
    luaL_openlibs(L);
    luaL_requiref(L, "game", luaopen_game, 0);
    if (luaL_dofile(L, argv[1])) return 1;
    lua_settop(L, 0);
    {{
{steps}
    }}
    lua_close(L);
}}
"""


def project_files(example):
    """All that the generator and the compiler read."""
    files = {name: text for name, text in example.files.items() if not name.endswith(".lua")}
    if "game.h" not in files and not example.steps:
        return files  # the page shows a whole project
    code = "".join([*files.values(), *(step.text for step in example.steps if step.in_host)])
    files["standard.h"] = "".join(f"#include <{header}>\n" for header in _headers_for(code))
    files["game.h"] = f'#include "standard.h"\n{files.get("game.h", "")}#pragma once\n'
    rules = files.pop("rules.ini", "")
    files["config/game.ini"] = files.get("config/game.ini", _INI) + rules
    return files


def write(files, folder):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def scripts(example):
    saved = {name: text for name, text in example.files.items() if name.endswith(".lua")}
    return saved | {f"step{number}.lua": step.text for number, step in enumerate(example.steps) if not step.in_host}


def build(example):
    """Returns the program, which takes the prelude as its argument. It is one translation unit."""
    files = project_files(example)
    steps = "\n".join(
        step.text if step.in_host else f'runPageScript(L, "step{number}.lua");'
        for number, step in enumerate(example.steps)
    )

    def make(folder):
        write(files, folder)
        generated = [source.relative_to(folder) for source in generate("config/game.ini", "generated", cwd=folder)]
        sources = [*generated, *(name for name in files if name.endswith(".cpp"))]
        includes = "\n".join(f'#include "{source}"' for source in sources)
        write({"page_host.cpp": _HOST.format(includes=includes, steps=steps)}, folder)
        flags = re.findall(r"(?<!\S)-(?:std=|D)\S+", files["config/game.ini"])
        DEFAULT.link(["page_host.cpp"], "host", "-I.", "-Igenerated", *DEFAULT.precompiled(), *flags, cwd=folder)

    tools = [project_content(folder) for folder in (ROOT / "generator", RUNTIME)]
    return cached(f"page-{digest(files, steps, _HOST, tools)}", make) / "host"


def _headers_for(code):
    names = _DECLARED_IN | {header: header for header in _NAMESAKES.split()}
    headers = [header for header, pattern in names.items() if re.search(rf"std::({pattern})\b", code)]
    return headers + ["genbindings/annotate.h"] * ("GB_" in code)
