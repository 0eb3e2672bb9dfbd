#!/usr/bin/env python3
"""Restore Postgres from the topics, then search and the graph. Resumable."""

import sys

from rulewheel_app.cli.main import run

if __name__ == "__main__":
    sys.exit(run(["rebuild", "--from-topics", *sys.argv[1:]]))
