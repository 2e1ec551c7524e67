import pytest
from genbindings.model.settings import Settings
from genbindings.parse import Headers


@pytest.fixture
def parse(tmp_path):
    """Parses a source text as `api.h`; keyword arguments are settings."""

    def run(source, wanted=lambda _: True, **overrides):
        content = source if isinstance(source, bytes) else source.encode()
        (tmp_path / "api.h").write_bytes(content)
        keys = ("headers", "extra_arguments", "libraries", "compiler", "bind_from")
        settings = {
            "ini": tmp_path / "api.ini",
            "section": "api",
            "prefix": "api",
            "name": "api",
            "headers": ("api.h",),
            "output_dir": tmp_path / "generated",
            "key_lines": {key: f"api.ini:{line}" for line, key in enumerate(keys, 1)},
        }
        return Headers(Settings(**(settings | overrides)), wanted)

    return run


@pytest.fixture
def read(parse):
    return lambda source, **overrides: parse(source, **overrides).declarations
