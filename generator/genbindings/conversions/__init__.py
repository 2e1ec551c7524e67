"""Decides how each type, parameter and result crosses between C++ and Lua."""
