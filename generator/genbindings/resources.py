"""Finds the folders that ship beside the Python code."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package; an editable install finds them in the checkout.
_ROOT = _PACKAGE if (_PACKAGE / "runtime").is_dir() else _PACKAGE.parent.parent

RUNTIME_DIR = _ROOT / "runtime"
PROFILES_DIR = _ROOT / "config" / "profiles"
TEMPLATES_DIR = _PACKAGE / "templates"
