from pathlib import Path

import pytest
from genbindings.config.load import load_config
from genbindings.errors import InputError


class Ini:
    """Writes game.ini in the current folder and reads it. Unless `head` is given, `text` starts at line 4."""

    path = Path("game.ini")

    def load(self, text, head="[game]\nprefix = game\nheaders = game.h\n", **options):
        self.path.write_text(head + text, encoding="utf-8")
        return load_config([self.path], **options)

    def settings(self, text, **options):
        (settings,) = self.load(text, **options).modules
        return settings

    def warnings(self, text, **options):
        return [warning.format("warning") for warning in self.load(text, **options).warnings]

    def errors(self, text, **options):
        with pytest.raises(InputError) as failure:
            self.load(text, **options)
        return str(failure.value).splitlines()


@pytest.fixture
def ini(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CXX", raising=False)
    return Ini()
