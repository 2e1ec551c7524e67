"""Prints a plan as C++."""

from genbindings.render.sources import render_sources

__all__ = ["render_sources"]
