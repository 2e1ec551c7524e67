"""Keeps an output folder in step with what was generated."""
