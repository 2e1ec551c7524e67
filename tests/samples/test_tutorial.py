"""Follows docs/tutorial.md in an empty folder, with the package installed from a wheel."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
_BLOCK = re.compile(r"(?:Save this as `(?P<file>[^`]+)`[^`]*)?^```(?P<language>\w+)\n(?P<text>.*?)^```$", re.M | re.S)


def as_shell_script(tutorial):
    """A block is a file to save, commands to run, or lines that the commands before it must have printed."""
    script = ["set -eu", "trap 'cat \"$log\"' EXIT", "log=$(mktemp -p ..)"]
    for block in _BLOCK.finditer(tutorial):
        if block["file"]:
            script.append(f"cat > {block['file']} <<'SAVED'\n{block['text']}SAVED")
        elif block["language"] == "sh":
            script.append(f'{{\n{block["text"]}}} > "$log" 2>&1')
        else:
            assert block["language"] == "text", block[0]
            script += [f"grep -F -f - \"$log\" <<'SHOWN'\n{line}\nSHOWN" for line in block["text"].splitlines()]
    return "\n".join([*script, "echo finished", "trap - EXIT"])


@pytest.mark.skipif("WITHOUT_LANGUAGE_SERVER" in os.environ, reason="needs lua-language-server")
def test_the_tutorial_works_as_written(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, CHECKOUT], check=True)
    folder = tmp_path / "garden"
    folder.mkdir()
    script = as_shell_script((CHECKOUT / "docs/tutorial.md").read_text(encoding="utf-8"))
    environment = {**os.environ, "GENBINDINGS": str(next(tmp_path.glob("*.whl")))}
    done = subprocess.run(["bash", "-c", script], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "rose is in bloom" in done.stdout and done.stdout.endswith("finished\n")
