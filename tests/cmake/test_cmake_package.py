"""Builds tests/cmake/consumer outside the checkout, as a user would."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]

# With `pytest -n N --dist loadgroup` one worker takes them all, and builds the fixtures once.
pytestmark = pytest.mark.xdist_group("cmake")


def run(*command, cwd=None, succeeds=True):
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


class Consumer:
    def __init__(self, folder):
        self.source = shutil.copytree(Path(__file__).parent / "consumer", folder / "mon zoo é")
        self.binary = self.source / "build"

    def configure(self, *options, succeeds=True):
        return run("cmake", "-S", self.source, "-B", self.binary, *options, succeeds=succeeds)

    def build(self, *options, succeeds=True):
        return run("cmake", "--build", self.binary, "-j", "2", *options, succeeds=succeeds)

    def append(self, name, text):
        with (self.source / name).open("a") as file:
            file.write(text)

    def evaluate(self, expression):
        return run(self.binary / "host", f"print({expression})").strip()

    def file_times(self):
        files = [path for path in self.binary.rglob("*") if path.suffix in (".o", ".so", ".cpp", ".stamp")]
        return {path: path.stat().st_mtime_ns for path in files}


@pytest.fixture(scope="module", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PIP_CACHE_DIR", run(sys.executable, "-m", "pip", "cache", "dir").strip())
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def source_copy(tmp_path_factory):
    """What a clone holds, without an installed generator."""
    copy = tmp_path_factory.mktemp("clone")
    for name in ("CMakeLists.txt", "LICENSE", "README.md", "pyproject.toml", "config", "generator", "runtime"):
        if (CHECKOUT / name).is_dir():
            shutil.copytree(CHECKOUT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        elif (CHECKOUT / name).exists():
            shutil.copy(CHECKOUT / name, copy)
    (copy / "config/profiles").mkdir(parents=True, exist_ok=True)
    (copy / "config/profiles/shipped.ini").write_text("[profile]\nlibraries = from_profile\n")
    return copy


@pytest.fixture(scope="module")
def wheel(source_copy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, source_copy)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    venv = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    run(sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--quiet", wheel)
    return venv / "bin/genbindings"


@pytest.fixture(scope="module")
def find_option(installed):
    return "-Dgenbindings_DIR=" + run(installed, "--cmake-dir").strip()


@pytest.fixture(scope="module", params=["Ninja", "Unix Makefiles"])
def consumer(request, find_option, tmp_path_factory):
    project = Consumer(tmp_path_factory.mktemp("consumer"))
    project.configure("-G", request.param, find_option)
    project.build()
    return project


def test_the_wheel_carries_the_runtime_and_the_templates(wheel, source_copy):
    names = set(zipfile.ZipFile(wheel).namelist())
    for folder, root in (("runtime", source_copy), ("templates", source_copy / "generator/genbindings")):
        files = [path.relative_to(root).as_posix() for path in (root / folder).rglob("*") if path.is_file()]
        assert {f"genbindings/{name}" for name in files} <= names


def test_the_installed_command_finds_its_profiles(installed, tmp_path):
    project = Consumer(tmp_path)
    assert "from_profile" in run(installed, "--profile", "shipped", "--print-config", cwd=project.source)


def test_bindings_use_the_targets_flags(consumer):
    assert consumer.evaluate("zoo.Cat():legs(), zoo.motto()") == "4\teat, sleep"


def test_a_module_loads_and_brings_no_lua_of_its_own(consumer):
    assert run("lua5.3", "-e", "print(require('zoo').Cat():legs())", cwd=consumer.binary) == "4\n"
    assert "lua_pushinteger" in run("nm", "--undefined-only", "--dynamic", consumer.binary / "zoo.so")
    assert "liblua" not in run("readelf", "--dynamic", consumer.binary / "zoo.so")


def test_an_idle_build_does_nothing(consumer):
    consumer.build()
    before = consumer.file_times()
    assert "Generating" not in consumer.build()
    assert consumer.file_times() == before


def test_one_build_follows_an_included_header_and_the_ini(consumer):
    consumer.append("include/zoo/extras.h", "namespace zoo { inline int answer() { return 42; } }\n")
    consumer.build("--target", "host")
    assert consumer.evaluate("zoo.answer()") == "42"
    consumer.append("config/zoo.ini", "rename_functions = ::[answer=reply]\n")
    consumer.build("--target", "host")
    assert consumer.evaluate("zoo.reply()") == "42"


def test_the_sources_of_linked_libraries_are_read_with_their_own_flags(consumer):
    consumer.append("care/private/scales.h", "// a remark\n")
    log = consumer.build("--target", "host_generate_zoo")
    assert "Generating Lua bindings" in log
    assert "warning" not in log
    inputs = (consumer.binary / "genbindings/host/zoo.d").read_text()
    assert "/host.cpp" in inputs and "/keeper.cpp" in inputs
    assert "zoo.hpp" not in inputs
    assert "/runtime/" not in (consumer.binary / "genbindings/host/zoo.sources").read_text()


def test_the_builds_sources_can_be_left_unread(find_option, tmp_path):
    project = Consumer(tmp_path)
    project.append("CMakeLists.txt", "genbindings_add_module(blind CONFIG config/zoo.ini LINK zoo NO_BUILD_SOURCES)\n")
    project.append("CMakeLists.txt", "set_target_properties(blind PROPERTIES OUTPUT_NAME blind)\n")
    project.configure("-G", "Ninja Multi-Config", find_option)
    project.build("--target", "blind_generate_zoo", "zoo_module_generate_zoo")
    assert "/keeper.cpp" in (project.binary / "genbindings/zoo_module/Debug/zoo.d").read_text()
    assert "/keeper.cpp" not in (project.binary / "genbindings/blind/Debug/zoo.d").read_text()


def test_output_that_did_not_change_is_not_compiled_again(consumer):
    consumer.build("--target", "host")
    consumer.append("config/zoo.ini", "# a remark\n")
    log = consumer.build("--target", "host")
    assert "Generating Lua bindings" in log
    assert "Building CXX" not in log


def test_a_deleted_file_comes_back(consumer):
    part = consumer.binary / "genbindings/host/zoo_part2.cpp"
    part.unlink()
    consumer.build("--target", "host")
    assert part.exists()


def test_a_header_may_break_and_be_deleted(consumer):
    extras, passing = (consumer.source / "include/zoo" / name for name in ("extras.h", "passing.h"))
    before = extras.read_text()
    generate = ("--target", "host_generate_zoo")
    consumer.append(extras, '#include "passing.h"\n')
    assert "passing.h" in consumer.build(*generate, succeeds=False)
    passing.touch()
    consumer.build(*generate)
    passing.unlink()
    extras.write_text(before)
    consumer.build(*generate)
    assert "Generating" not in consumer.build(*generate)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("config/zoo.ini", "enums = (\n", "zoo.ini:8: error: bad regex"),
        ("CMakeLists.txt", "genbindings_add_module(other)\n", "other needs CONFIG <ini>"),
    ],
)
def test_a_mistake_stops_the_configuration(find_option, tmp_path, name, text, expected):
    project = Consumer(tmp_path)
    project.append(name, text)
    assert expected in project.configure(find_option, succeeds=False)


def test_a_missing_lua_is_explained(find_option, tmp_path):
    log = Consumer(tmp_path).configure(find_option, "-DGENBINDINGS_LUA=nope", succeeds=False)
    assert "GENBINDINGS_LUA is 'nope'" in log


def test_fetch_content_installs_the_generator_once(source_copy, tmp_path):
    project = Consumer(tmp_path)
    assert "installing the generator" in project.configure("-G", "Ninja", f"-DCHECKOUT={source_copy}")
    assert "installing the generator" not in project.configure()
    project.build("--target", "host_generate_zoo")
    assert "legs" in (project.binary / "genbindings/host/zoo.report.json").read_text()
