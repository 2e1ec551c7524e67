"""Finds the folders that ship beside the Python code."""

from pathlib import Path

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries them inside the package; an editable install finds them in the checkout.
_IN_WHEEL = (PACKAGE_DIR / "runtime").is_dir()
_CHECKOUT = PACKAGE_DIR.parent.parent

RUNTIME_DIR = (PACKAGE_DIR if _IN_WHEEL else _CHECKOUT) / "runtime"
CMAKE_DIR = RUNTIME_DIR / "cmake"
PROFILES_DIR = (PACKAGE_DIR if _IN_WHEEL else _CHECKOUT / "config") / "profiles"
TEMPLATES_DIR = PACKAGE_DIR / "templates"
