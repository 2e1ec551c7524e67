"""Builds and runs cases with other toolchains, which scripts/check-platforms installs."""

import os
import shlex
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import HOST, ROOT, RUNTIME, WARNINGS, cached, digest, project_content, run

LUA_SOURCES = ROOT / ".tools/lua-sources/vendor/lua-src"
LUA_HPP = 'extern "C" {\n#include <lauxlib.h>\n#include <lua.h>\n#include <lualib.h>\n}\n'
TIME_LIMIT = 240


def execute(command, cwd=None, env=None):
    """Like harness.run, but through a file: Wine's services would hold a pipe open."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        words = [str(word) for word in command]
        done = subprocess.run(words, cwd=cwd, env=env, input="", stdout=log, stderr=log, timeout=TIME_LIMIT)
        log.seek(0)
        output = log.read()
    assert done.returncode == 0, f"{shlex.join(words)}\n{output[-4000:]}"
    return output


@contextmanager
def wine(prefix):
    """The environment of a Windows of its own, whose services end with it."""
    # No debugger, which would wait for a click, and no offer to download .NET or a browser.
    settings = {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "winedbg.exe,mscoree,mshtml=d"}
    environment = {**os.environ, **settings, "WINEPREFIX": str(prefix), "DISPLAY": ""}
    try:
        execute(["wineboot", "--init"], env=environment)
        yield environment
    finally:
        subprocess.run(["wineserver", "--kill"], env=environment, timeout=TIME_LIMIT)


@dataclass(frozen=True)
class Target:
    compiler: str
    flags: tuple[str, ...] = ()
    link_flags: tuple[str, ...] = ()
    runner: tuple[str, ...] = ()
    suffix: str = ""
    lua_version: str = "5.3"
    archiver: str = "ar"

    @property
    def lua_sources(self):
        (folder,) = LUA_SOURCES.glob(f"lua-{self.lua_version}.*")
        return folder

    @property
    def command(self):
        return [self.compiler, "-std=c++17", *self.flags, f"-I{RUNTIME / 'include'}", f"-I{self.lua()}"]

    def lua_unit(self):
        """Lua's library as one text, which compiles faster than its files."""
        files = sorted(file for file in self.lua_sources.glob("l*.c") if file.stem not in ("lua", "luac", "ltests"))
        files.sort(key=lambda file: file.stem == "loadlib")  # last, since it includes <windows.h>
        # The headers are read once, so they must give what they keep for particular files.
        defined = "".join(f"#define {name}\n" for name in ("LUA_CORE", "LUA_LIB", "lobject_c", "ltable_c", "lvm_c"))
        return defined + "".join(f'#include "{file}"\n' for file in files)

    def lua(self):
        """A folder with Lua's headers and liblua.a."""

        def make(folder):
            folder.mkdir()
            for header in self.lua_sources.glob("*.h"):
                (folder / header.name).write_bytes(header.read_bytes())
            (folder / "lua.hpp").write_text(LUA_HPP)
            (folder / "all.c").write_text(self.lua_unit())
            run([self.compiler, *self.flags, "-w", "-xc", "-c", "all.c", "-o", "lua.o"], folder)
            run([self.archiver, "rcs", "liblua.a", "lua.o"], folder)

        return cached(f"lua-{digest(self, self.lua_unit())}", make)

    def cached_object(self, source):
        command = [*self.command, *WARNINGS, "-c", source]
        name = digest(command, Path(source).read_bytes(), project_content(RUNTIME))
        return cached(f"{name}.o", lambda target: run([*command, "-o", target]))

    def runtime(self):
        return self.cached_object(RUNTIME / "src/genbindings.cpp")

    def build(self, sources, work, *flags):
        """Returns the command of a program that runs its arguments as scripts."""
        program = work / f"host{self.suffix}"
        objects = [self.cached_object(HOST), self.runtime(), self.lua() / "liblua.a"]
        run([*self.command, "-I.", *WARNINGS, *sources, *flags, *objects, *self.link_flags, "-o", program], work)
        return [*self.runner, program]


TARGETS = {
    "windows": Target(
        "x86_64-w64-mingw32-g++-posix",
        ("-Wa,-mbig-obj",),
        ("-static",),
        ("wine",),
        ".exe",
        "5.3",
        "x86_64-w64-mingw32-ar",
    ),
    "wasm": Target(
        "em++",
        ("-fwasm-exceptions", "-sSUPPORT_LONGJMP=wasm", "-Wno-unused-command-line-argument"),
        ("-sNODERAWFS=1", "-sEXIT_RUNTIME=1", "-sALLOW_MEMORY_GROWTH=1", "-sWASM_BIGINT=1"),
        ("node", "--no-experimental-fetch"),
        ".js",
        archiver="emar",
    ),
    "aarch64": Target("aarch64-linux-gnu-g++", (), ("-static",), ("qemu-aarch64",), lua_version="5.4"),
    "32-bit": Target("g++", ("-m32", "-idirafter", "/usr/include/x86_64-linux-gnu")),
    "libc++": Target("clang++", ("-stdlib=libc++",)),
    "lua5.2": Target("g++", lua_version="5.2"),
    "lua5.5": Target("g++", lua_version="5.5"),
}
