"""Lua bindings, converters and IDE stubs from C++ headers."""
