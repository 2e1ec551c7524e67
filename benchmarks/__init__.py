"""Measures genbindings beside a hand-written floor and SWIG. Run it with `python -m benchmarks`."""
