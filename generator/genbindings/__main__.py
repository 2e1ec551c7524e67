"""Lets `python -m genbindings` stand for the command."""

import sys

from genbindings.cli import main

if __name__ == "__main__":
    sys.exit(main())
