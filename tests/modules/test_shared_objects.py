"""Modules in separate shared objects, each with its own copy of the runtime, share classes and handles."""

from pathlib import Path

from harness import Toolchain, generate, run

HERE = Path(__file__).parent
OPEN_GLOBALS = '#include "{0}.hpp"\nextern "C" int open_globals(lua_State* L) {{ register_all_{0}(L); return 0; }}\n'


def test_modules_share_types(tmp_path):
    toolchain = Toolchain("lua5.3", "none")
    generate(HERE / "modules.ini", tmp_path)
    for name in ("core", "extra"):
        (tmp_path / f"open_{name}.cpp").write_text(OPEN_GLOBALS.format(name))
        sources = [f"{name}.cpp", f"open_{name}.cpp", toolchain.runtime()]
        run([*toolchain.command, "-shared", "-fPIC", "-Wl,-Bsymbolic", *sources, "-o", f"{name}.so"], tmp_path)
    run(["lua5.3", HERE / "sharing.lua"], tmp_path)
