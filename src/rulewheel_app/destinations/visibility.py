"""Which instructions an agent will not read. Each agent takes one kind of file over another."""

import os
from collections.abc import Iterator
from pathlib import Path

from rulewheel.checks.managed_block import block_markers
from rulewheel.errors import RulewheelError
from rulewheel_app.destinations.instructions import (
    AGENTS_FILE,
    IMPORTS_AGENTS_FILE,
    INSTRUCTION_FILES,
)
from rulewheel_app.destinations.managed_files import ManagedFiles
from rulewheel_app.destinations.paths import link_target
from rulewheel_app.destinations.routes import PROCESS_FILE
from rulewheel_app.destinations.write_together import content_of
from rulewheel_app.repo.git import run_git
from rulewheel_app.repo.text_files import as_script

_OVERRIDE_FILE = "AGENTS.override.md"
_CODEX_READS_BYTES = 32 * 1024


def nested_agents_files(top: Path) -> list[str]:
    """Those below the top with no CLAUDE.md beside them."""
    try:
        listing = run_git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        paths = os.fsdecode(listing).split("\0")
    except RulewheelError:
        paths = [file.relative_to(top).as_posix() for file in top.rglob(AGENTS_FILE)]
    named = sorted({path for path in paths if path.endswith(f"/{AGENTS_FILE}")})
    return [
        p for p in named if (top / p).exists() and not (top / p).with_name(PROCESS_FILE).exists()
    ]


def unread_instructions(top: Path) -> Iterator[tuple[str, str]]:
    """Each as what is wrong, and its cure."""
    text = as_script(content_of(top / AGENTS_FILE) or b"").text
    if markers := block_markers(text):
        override = (content_of(top / _OVERRIDE_FILE) or b"").strip()
        if override and not (top / _OVERRIDE_FILE).samefile(top / AGENTS_FILE):
            if AGENTS_FILE.encode() not in override:
                yield (
                    f"Codex reads {_OVERRIDE_FILE} in place of {AGENTS_FILE}, which has the rules",
                    f"Tell it there to read {AGENTS_FILE} too, or remove that file.",
                )
        elif len(text[: markers[-1].end()].encode(errors="replace")) > _CODEX_READS_BYTES:
            yield (
                f"Codex stops reading {AGENTS_FILE} at 32 KiB, before the rules end",
                "Move the block up.",
            )
    for path in INSTRUCTION_FILES.values():
        if target := link_target(top / path):
            yield (
                f"{path} is a link to {target}, but git checked it out as a plain file",
                "Set git's core.symlinks, and check it out again.",
            )
    files = ManagedFiles(top, 0)
    own = files.own_text(PROCESS_FILE)
    if own is None or IMPORTS_AGENTS_FILE.sub("", own).strip():
        return  # there is none, or having one was the person's choice
    hidden = [path for path in nested_agents_files(top) if f"@{path}" not in own]
    if (files.own_text(AGENTS_FILE) or "").strip() and not own.strip():
        hidden.insert(0, AGENTS_FILE)
    if hidden and files.real(PROCESS_FILE) != files.real(AGENTS_FILE):
        yield (
            f"Claude Code does not read {', '.join(hidden)} while there is a {PROCESS_FILE}",
            f"Delete {PROCESS_FILE}, and run `rulewheel sync`.",
        )
