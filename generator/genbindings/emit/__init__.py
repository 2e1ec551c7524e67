"""Prints a plan. Nothing else holds C++ or LuaLS text, and nothing reads printed text back."""
