"""Reads ini files into the settings of modules."""
