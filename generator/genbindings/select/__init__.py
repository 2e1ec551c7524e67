"""Decides what a module selects, and under which names."""
