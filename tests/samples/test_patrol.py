"""The patrol sample drives Lua from C++: a config, scripted entities, and a reload while they live."""

import shutil
import subprocess

import harness

SAMPLE = harness.ROOT / "samples/patrol"
PROMPT = "Edit a script, and press Enter.\n"


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_a_config_is_loaded_and_a_script_is_reloaded(tmp_path):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    sources = ["main.cpp", *harness.generate("patrol.ini", "out", cwd=tmp_path)]
    flags = ["-I.", "-Iout", *harness.WARNINGS, *harness.DEFAULT.precompiled()]
    command = [harness.DEFAULT.link(sources, "patrol", *flags, cwd=tmp_path), "patrol.lua"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)

    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as game:

        def second():
            return [game.stdout.readline() for _ in range(3)]

        assert second() == ["Ada walks east at 2\n", "Brom walks east at 1\n", PROMPT]
        edit(tmp_path / "guard.lua", "self.speed * dt", "self.speed * 2 * dt")
        edit(tmp_path / "guard.lua", "walks", "runs")
        print(file=game.stdin, flush=True)
        assert second() == ["Ada runs east at 0\n", "Brom runs east at 3\n", PROMPT]
        edit(tmp_path / "guard.lua", "return Guard", "return return")
        output, errors = game.communicate("\n")
    assert output == f"Ada runs west at 2\nBrom runs east at 5\n{PROMPT}"
    assert (game.returncode, errors) == (0, "guard.lua:19: unexpected symbol near 'return'\n")

    shutil.copy(SAMPLE / "guard.lua", tmp_path)
    edit(tmp_path / "patrol.lua", 'name = "Brom"', "name = true")
    done = subprocess.run(command, cwd=tmp_path, text=True, capture_output=True, stdin=subprocess.DEVNULL)
    assert (done.returncode, done.stderr) == (1, "patrol.lua: entities[2].name: expected string, got boolean\n")
