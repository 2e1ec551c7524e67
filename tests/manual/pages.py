"""Reads a page of the manual as one small program.

A page's `cpp` blocks are the header game.h, its `ini` blocks the rules, and its `lua` blocks a script. Besides:

- A block whose first line is a comment with only a file's name is that file.
- A `cpp` block that starts with `// In the host` holds statements, which run between the scripts around it.
  They see `lua_State* L` and the variables of earlier such blocks. Lua's locals end there.
- All that the program prints must equal the page's `-->` and `//-->` comments.
- A line that ends in `-- error: text` must raise an error with that text.
- In a `console` block, `$ ` starts a command, and the lines below it must be in its output.
- A block after `<!-- fragment -->` is not run, nor is one in any other language.

In what is expected, `...` stands for anything, and all white space within a line is alike.
"""

import re
from dataclasses import dataclass, field

from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?P<fragment>^<!-- fragment -->\n+)?^```(?P<language>\w*)\n(?P<text>.*?)^```$", re.M | re.S)
_FILE_NAME = re.compile(r"(?://|--|#|;) ([\w/-]+\.\w+)\n")
_PRINTED = re.compile(r"(?:--|//--)> ?(.*)")
_RAISES = re.compile(r"^(.*\S)\s+-- error: (.*)$", re.M)
_DEFAULT_FILES = {"c": "game.h", "cpp": "game.h", "ini": "rules.ini"}


@dataclass
class Step:
    """Statements of the host or of a script. A script keeps the line numbers that it has on its page."""

    in_host: bool
    line: int
    text: str


@dataclass
class Example:
    files: dict = field(default_factory=dict)
    steps: list = field(default_factory=list)
    printed: list = field(default_factory=list)
    commands: list = field(default_factory=list)  # each with the lines that it must print

    def add_script(self, line, text):
        if not self.steps or self.steps[-1].in_host:
            self.steps.append(Step(False, 1, ""))
        script = self.steps[-1]
        script.text += "\n" * (line - 1 - script.text.count("\n"))
        script.text += _RAISES.sub(lambda found: f";must_raise(function() {found[1]} end, {_quoted(found[2])})", text)


def read_example(page):
    example, markdown = Example(), page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(markdown):
        language, text = block["language"], block["text"]
        line = markdown.count("\n", 0, block.start("text")) + 1
        named = _FILE_NAME.match(text)
        file = named[1] if named else _DEFAULT_FILES.get(language)
        if block["fragment"]:
            continue
        if language == "console":
            sessions = [part.splitlines() for part in re.split(r"^\$ ", text, flags=re.M)[1:]]
            example.commands += [(command, shown) for command, *shown in sessions]
        elif language == "cpp" and text.startswith("// In the host"):
            example.steps.append(Step(True, line, text))
        elif file:
            example.files[file] = example.files.get(file, "") + text
        elif language == "lua":
            example.add_script(line, text)
        if language in ("cpp", "lua"):
            example.printed += _PRINTED.findall(text)
    return example


def matches(expected, line):
    pattern = ".*".join(map(re.escape, " ".join(expected.split()).split("...")))
    return re.fullmatch(pattern, " ".join(line.split())) is not None


def _quoted(text):
    return f"[==[{text.strip()}]==]"
