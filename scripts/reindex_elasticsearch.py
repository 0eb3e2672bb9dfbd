#!/usr/bin/env python3
"""Rebuild search into a new index, and switch its alias. Resumable, and safe beside traffic."""

import sys

from rulewheel_app.cli.main import run

if __name__ == "__main__":
    sys.exit(run(["rebuild", "search", *sys.argv[1:]]))
