"""Editor stubs, in the annotation syntax of the Lua language server (LuaLS)."""

from genbindings.emit.luals.files import render_files
from genbindings.emit.luals.links import Links
from genbindings.emit.luals.tables import Outline
from genbindings.emit.templating import render
from genbindings.model.api import Api
from genbindings.model.settings import Settings

_FOLDER = "api"


def render_stubs(api: Api, settings: Settings) -> dict[str, str]:
    """Returns each file's text by its path inside the output folder."""
    outline = Outline(api, Links(settings, settings.output_dir / _FOLDER))
    files = render_files(outline, settings.prefix)
    files["genbindings.lua"] = render("stubs/genbindings.lua.j2")
    return {f"{_FOLDER}/{name}": text for name, text in files.items()}
