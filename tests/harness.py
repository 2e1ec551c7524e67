"""Generates, compiles and runs bindings under sanitizers. What tests share is cached in build/ by its content."""

import fcntl
import hashlib
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RUNTIME = ROOT / "runtime"
CACHE = ROOT / "build" / "test-objects"
HOST = ROOT / "tests" / "host.cpp"
EXPECT = ROOT / "tests" / "expect.lua"
GENBINDINGS = [sys.executable, "-m", "genbindings"]
WARNINGS = ["-Wall", "-Wextra", "-Werror"]
LINKER = ["-fuse-ld=mold"] if shutil.which("mold") else []
SANITIZERS = {
    "address": ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"],
    "thread": ["-fsanitize=thread"],
    "none": [],
}
PRECOMPILED = ["genbindings.h", "ranges.h", "subclass.h"]
DEFAULT_INI = """[api]
prefix = api
headers = api.h
extra_arguments = -std=c++17
cpp_namespace = api
classes = .*
functions = .*
enums = .*
variables = .*
"""


def run(command, cwd=None, **options):
    """Returns the finished process, or fails the test with its output."""
    done = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=900,
        **options,
    )
    assert done.returncode == 0, f"{shlex.join(map(str, command))[:300]}\n{done.stdout[-3000:]}\n{done.stderr[:6000]}"
    return done


def generate(ini, output, *flags, cwd=None):
    """Returns the generated sources."""
    run([*GENBINDINGS, ini, "-o", output, *flags], cwd)
    return sorted((Path(cwd or ".") / output).glob("*.cpp"))


@cache
def package_flags(which, package):
    return run(["pkg-config", which, package]).stdout.split()


def digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def content_of(folder, ignored=(".pyc",)):
    """Changes when any file in the folder does."""
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix not in ignored)
    return digest([(path.relative_to(folder), hashlib.sha256(path.read_bytes()).digest()) for path in files])


project_content = cache(content_of)


def cached(name, make):
    """Returns a file or folder in the cache. If it is missing, one process calls `make` with the path to write."""
    target = CACHE / name
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not target.exists():
            with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
                make(Path(scratch, name))
                Path(scratch, name).rename(target)
    return target


@dataclass(frozen=True)
class Toolchain:
    lua: str = "lua5.3"  # a pkg-config name
    sanitizer: str = "address"
    compiler: str = "g++"
    public_api: bool = False  # for the runtime: no direct reading of Lua's stack

    @property
    def command(self):
        includes = [f"-I{RUNTIME / 'include'}", *package_flags("--cflags", self.lua)]
        return [self.compiler, "-std=c++17", "-g1", "-pthread", *SANITIZERS[self.sanitizer], *includes]

    def runtime(self):
        """The runtime's object file."""
        switches = ["-DGB_PUBLIC_LUA_API"] * self.public_api
        return self.cached_object(RUNTIME / "src" / "genbindings.cpp", *WARNINGS, "-fPIC", *switches)

    def cached_object(self, source, *flags):
        """For a source that many tests link, and that includes nothing of the project but the runtime."""
        command = [*self.command, *flags, "-c", source]
        name = digest(command, Path(source).read_bytes(), project_content(RUNTIME / "include"))
        if Path(source).is_relative_to(RUNTIME):
            name += project_content(RUNTIME)
        return cached(f"{name}.o", lambda target: run([*command, "-o", target]))

    def precompiled(self):
        """Flags that put the runtime's headers first, precompiled. With other options, GCC reads them as text."""
        kind = f"headers-{digest(self.command)}-"

        def make(folder):
            for stale in CACHE.glob(f"{kind}*/"):  # each takes 100 MB
                shutil.rmtree(stale)
            folder.mkdir()
            (folder / "runtime.h").write_text("".join(f"#include <genbindings/{name}>\n" for name in PRECOMPILED))
            run([*self.command, *WARNINGS, folder / "runtime.h"])

        return ["-include", cached(kind + project_content(RUNTIME / "include"), make) / "runtime.h"]

    def link(self, sources, program, *flags, cwd=None):
        """Compiles sources or objects, and links them with the runtime and Lua."""
        libraries = package_flags("--libs", self.lua)
        run([*self.command, *LINKER, *sources, self.runtime(), *flags, *libraries, "-o", program], cwd)
        return Path(cwd or ".") / program


DEFAULT = Toolchain()


def prepare_case(case, work, *flags):
    """Copies a case and generates its module `api`. A `rules.ini` is added to the default settings."""
    shutil.copytree(case, work, dirs_exist_ok=True)
    if not (work / "api.ini").exists():
        rules = work / "rules.ini"
        (work / "api.ini").write_text(DEFAULT_INI + (rules.read_text() if rules.exists() else ""))
    return generate("api.ini", "out", *flags, cwd=work)


def case_flags(case):
    flags = case / "build.flags"
    return shlex.split(flags.read_text()) if flags.exists() else []


def build_case(case, work, toolchain=DEFAULT):
    """Returns a program that runs its arguments as scripts."""
    sources = [*prepare_case(case, work), toolchain.cached_object(HOST)]
    return toolchain.link(sources, "host", "-I.", *WARNINGS, *toolchain.precompiled(), *case_flags(case), cwd=work)
