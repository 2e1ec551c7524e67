"""Generates, compiles and runs bindings under sanitizers. Compiled objects are cached in build/ by their content."""

import fcntl
import hashlib
import shlex
import shutil
import subprocess
import sys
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
SANITIZERS = {
    "address": ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"],
    "thread": ["-fsanitize=thread"],
    "none": [],
}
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


@cache
def _runtime_text():
    files = sorted([*(RUNTIME / "include").rglob("*.h"), *(RUNTIME / "src").rglob("*.*")])
    return b"".join(file.read_bytes() for file in files)


@dataclass(frozen=True)
class Toolchain:
    lua: str = "lua5.3"  # a pkg-config name
    sanitizer: str = "address"
    compiler: str = "g++"

    @property
    def command(self):
        includes = [f"-I{RUNTIME / 'include'}", *package_flags("--cflags", self.lua)]
        return [self.compiler, "-std=c++17", "-g1", "-pthread", *SANITIZERS[self.sanitizer], *includes]

    def runtime(self):
        """The runtime's object file."""
        return self.cached_object(RUNTIME / "src" / "genbindings.cpp", *WARNINGS, "-fPIC")

    def cached_object(self, source, *flags):
        """For a source that many tests link, and that includes nothing of the project but the runtime."""
        return self._cached(f'#include "{source}"\n', list(flags), Path(source).read_bytes())

    def link(self, sources, program, *flags, cwd=None):
        """Compiles sources or objects, and links them with the runtime and Lua."""
        libraries = package_flags("--libs", self.lua)
        run([*self.command, *sources, self.runtime(), *flags, *libraries, "-o", program], cwd)
        return Path(cwd or ".") / program

    def _cached(self, text, flags, extra=b""):
        digest = hashlib.sha256(repr([text, self.command, flags]).encode() + _runtime_text() + extra).hexdigest()[:20]
        target = CACHE / f"{digest}.o"
        CACHE.mkdir(parents=True, exist_ok=True)
        with target.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not target.exists():
                partial = target.with_suffix(".partial")
                run([*self.command, *flags, "-xc++", "-c", "-", "-o", partial], input=text)
                partial.rename(target)
        return target


DEFAULT = Toolchain()


def prepare_case(case, work):
    """Copies a case and generates its module `api`. A `rules.ini` is added to the default settings."""
    shutil.copytree(case, work, dirs_exist_ok=True)
    if not (work / "api.ini").exists():
        rules = work / "rules.ini"
        (work / "api.ini").write_text(DEFAULT_INI + (rules.read_text() if rules.exists() else ""))
    return generate("api.ini", "out", cwd=work)


def case_flags(case):
    flags = case / "build.flags"
    return shlex.split(flags.read_text()) if flags.exists() else []


def build_case(case, work, toolchain=DEFAULT):
    """Returns a program that runs its arguments as scripts."""
    sources = [*prepare_case(case, work), toolchain.cached_object(HOST)]
    return toolchain.link(sources, "host", "-I.", *WARNINGS, *case_flags(case), cwd=work)
