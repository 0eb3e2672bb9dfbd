#!/usr/bin/env python3
"""Name and mend the graph's missing, stale and extra records. With --check, only name them."""

import sys

from rulewheel_app.cli.main import run

if __name__ == "__main__":
    sys.exit(run(["reconcile", "graph", *sys.argv[1:]]))
