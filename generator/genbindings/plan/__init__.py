"""Decides what is bound, under which name, and how."""

from genbindings.plan.module import plan_module
from genbindings.plan.selection import wanted_by

__all__ = ["plan_module", "wanted_by"]
