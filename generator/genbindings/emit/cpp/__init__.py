"""Prints C++."""
