"""The command with the real pipeline, on headers as people have them."""

import re
from pathlib import Path

import pytest
from genbindings.cli import main


def generate(header, *options):
    Path("zoo.h").write_bytes(header)
    Path("zoo.ini").write_text("[zoo]\nprefix = zoo\nheaders = zoo.h\nclasses = .*\nfunctions = .*\nmacros = ZOO_MAX\n")
    return main(["zoo.ini", *options])


def stub():
    return Path("generated/api/zoo.lua").read_text(encoding="utf-8")


@pytest.mark.parametrize("operand", ['"extra.h"', "EXTRA"])
def test_check_notices_a_file_that_has_include_finds(empty_folder, operand):
    header = f'#define EXTRA "extra.h"\n#if __has_include({operand})\nint extra();\n#endif\nint always();\n'
    assert generate(header.encode()) == 0
    assert main(["zoo.ini", "--check"]) == 0
    Path("extra.h").touch()
    assert main(["zoo.ini", "--check"]) == 1


def test_a_link_loop_as_the_output_folder_is_explained(empty_folder, capsys):
    Path("loop").symlink_to("loop")
    assert generate(b"int count();", "-o", "loop") == 1
    assert re.search(r"loop\S*: error: .*symbolic links", capsys.readouterr().err)


def test_each_header_has_its_own_encoding(empty_folder):
    comments = {"gbk": "获取玩家的生命值", "shift_jis": "プレイヤーの体力を返す", "cp1252": "Größe", "utf_8_sig": "90°"}
    for encoding, comment in comments.items():
        text = "// Plain words, of which a header has many.\n" * 500 + f"/// {comment}\nint {encoding}();\n"
        Path(f"{encoding}.h").write_text(text, encoding=encoding)
    includes = "".join(f'#include "{encoding}.h"\n' for encoding in comments)
    assert generate(f"int gbk();\n{includes}/// 动物的最大数量\n#define ZOO_MAX 3\n".encode("gbk")) == 0
    assert [comment for comment in (*comments.values(), "动物的最大数量") if comment not in stub()] == []


def test_nodiscard_reaches_the_stub(empty_folder):
    header = b"""struct [[nodiscard]] Ticket { ~Ticket(); };
    template <class T> struct [[nodiscard]] Box { T value; };
    Ticket byType(); Box<int> byTemplate(); Ticket& byReference(); int plain();
    [[nodiscard("why")]] int byFunction(); __attribute__((warn_unused_result)) int byGnu();
    [[nodiscard]] int mixed(); void mixed(int);"""
    assert generate(header) == 0
    marked = re.findall(r"---@nodiscard\n(?:---.*\n)*function \S*?(\w+)\(", stub())
    assert set(marked) == {"byType", "byTemplate", "byFunction", "byGnu"}


@pytest.mark.parametrize(
    ("umbrella", "part", "include"),
    [("zoo/zoo.h", "zoo/cat.h", '"cat.h"'), ("zoo.h", "zoo/cat.h", "<zoo/cat.h>"), ("zoo.h", "cat.h", '"cat.h"')],
)
def test_init_binds_the_library_behind_an_umbrella_in_a_system_folder(empty_folder, tmp_path, umbrella, part, include):
    system = tmp_path / "system"
    (system / "zoo").mkdir(parents=True)
    (system / umbrella).write_text(f"#include <other.h>\n#include {include}\n")
    (system / part).write_text("int purr();")
    (system / "other.h").write_text("int foreign();")
    compiler = ["--compiler", f"c++ -isystem {system}"]
    assert (main(["--init", str(system / umbrella), *compiler]), main(compiler)) == (0, 0)
    assert "purr" in stub() and "foreign" not in stub()


def test_init_takes_a_header_as_an_include_names_it(empty_folder, tmp_path, capsys):
    (tmp_path / "system/zoo").mkdir(parents=True)
    (tmp_path / "system/zoo/zoo.hpp").write_text("int purr();")
    compiler = ["--compiler", f"c++ -isystem {tmp_path / 'system'}"]
    assert (main(["--init", "zoo/zoo.hpp", *compiler]), main(compiler)) == (0, 0)
    assert "the module is named zoo_lua" in capsys.readouterr().out
    assert "purr" in Path("generated/api/zoo_lua.lua").read_text()
