"""The tests that are too slow for every change.

Usage: python -m benchmarks.long_tests
"""

import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.exit(subprocess.call([Path(__file__).parents[1] / "scripts" / "test", "-m", "long"]))
