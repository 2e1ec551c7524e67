"""The runtime and generated code keep to standard C++, and mind no engine's macros or switches."""

import re

from harness import ROOT, RUNTIME, WARNINGS, Toolchain, run

SMOKE = ROOT / "tests/cases/platform-smoke"
HEADERS = RUNTIME / "include/genbindings"
PARTICULAR = re.compile(
    r"__attribute__|__declspec|__builtin_|__int128|__PRETTY_FUNCTION__|__typeof|\bgnu::|\bclang::|\babi::|\basm\b"
    r"|\bssize_t\b|#\s*pragma (GCC|clang|warning)|__(GNUC|clang|ELF|APPLE|linux|EMSCRIPTEN)__|_WIN32|_MSC_VER"
    r"|#\s*include <(?!genbindings/|lua|lauxlib|tolua)[\w/]+\.h>"
)
# Only the generator's own clang sees the attribute in annotate.h.
EXEMPT = {"platform.h", "annotate.h"}


def test_only_one_header_is_particular_to_a_platform():
    files = [*RUNTIME.rglob("*.h"), *RUNTIME.rglob("*.cpp"), *(ROOT / "config/profiles").rglob("*.h")]
    emit = ROOT / "generator/genbindings/emit"
    files += [*emit.glob("templates/*pp.j2"), *emit.glob("cpp/*.py")]
    found = [
        f"{file.relative_to(ROOT)}: {match[0]}"
        for file in files
        if file.name not in EXEMPT
        for match in PARTICULAR.finditer(file.read_text())
    ]
    assert len(files) > 100 and found == []


def test_every_hidden_macro_is_restored():
    hidden, restored = ((HEADERS / name).read_text() for name in ("hide_macros.h", "restore_macros.h"))
    assert re.findall(r'push_macro\("(\w+)"\)\n#undef \1', hidden) == re.findall(r'pop_macro\("(\w+)', restored) != []


def after_the_macros(files):
    unit = f'#include <string>\n#include "{SMOKE / "engine_macros.h"}"\n'
    return unit + "".join(f'#include "{file}"\n' for file in files) + "static_assert(max(None, Always) == 2);\n"


def test_headers_need_neither_rtti_nor_exceptions_and_mind_no_macros():
    headers = [*HEADERS.glob("*.h"), *(RUNTIME / "compat/include").rglob("*.h")]
    unit = after_the_macros(header for header in headers if "#pragma once" in header.read_text())
    flags = ["-fno-rtti", "-fno-exceptions", f"-I{RUNTIME / 'compat/include'}", "-fsyntax-only", "-xc++", "-"]
    for compiler in ("g++", "clang++"):
        run([*Toolchain("lua5.4", "none", compiler).command, *WARNINGS, *flags], input=unit)


def test_the_runtime_needs_no_rtti_and_minds_no_macros():
    unit = after_the_macros([RUNTIME / "src/genbindings.cpp"])
    run([*Toolchain(sanitizer="none").command, "-fno-rtti", "-fsyntax-only", "-xc++", "-"], input=unit)
