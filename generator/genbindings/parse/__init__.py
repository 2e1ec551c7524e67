"""Reads C++ headers into declarations. No other stage knows clang."""

from genbindings.parse.headers import Headers

__all__ = ["Headers"]
