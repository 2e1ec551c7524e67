"""Puts crossings and lifetimes together into bindings, classes and the module."""
