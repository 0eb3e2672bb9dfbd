"""The agents' real clients, installed once into the cache that the local stack uses."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3] / "scripts"))

from local_stack import cache, conda

CLAUDE_CODE = "@anthropic-ai/claude-code@2.1.358"
CODEX = "@openai/codex@0.177.3"
GEMINI = "@google/gemini-cli@0.72.0"
COPILOT = "@github/copilot@1.0.102"


def claude_code() -> Path:
    return _native(CLAUDE_CODE, "@anthropic-ai/claude-code-*/claude")


def codex() -> Path:
    return _native(CODEX, "@openai/codex-*/vendor/*/bin/codex")


def gemini() -> Path:
    """A script, which `node` runs."""
    return _native(GEMINI, "@google/gemini-cli/bundle/gemini.js")


def copilot() -> Path:
    return _native(COPILOT, "@github/copilot-*/copilot")


def actionlint() -> Path:
    return conda.provide("actionlint") / "bin" / "actionlint"


def node() -> Path:
    return Path(shutil.which("node") or conda.provide("nodejs=22") / "bin" / "node")


def _native(package: str, pattern: str) -> Path:
    """Most packages bring a program for this platform, so only the install needs node."""

    def install(folder: Path) -> None:
        path = os.environ["PATH"]
        if not shutil.which("npm"):
            path = f"{conda.provide('nodejs=22') / 'bin'}{os.pathsep}{path}"
        options = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"]
        done = subprocess.run(
            ["npm", "install", "--prefix", folder, *options, package],
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr

    return min(cache.provide(package.lstrip("@"), install).glob(f"node_modules/{pattern}"))
