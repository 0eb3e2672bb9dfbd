"""Which instructions an agent will not read. Each agent takes one kind of file over another."""

from collections.abc import Iterator
from pathlib import Path

from rulewheel.checks.managed_block import block_markers
from rulewheel.errors import RulewheelError
from rulewheel_app.agents import all_agents, process_agent
from rulewheel_app.agents.agent import AGENTS_FILE
from rulewheel_app.destinations.instructions import IMPORTS_AGENTS_FILE, INSTRUCTION_FILES
from rulewheel_app.destinations.managed_files import ManagedFiles
from rulewheel_app.destinations.paths import link_target
from rulewheel_app.destinations.routes import PROCESS_FILE
from rulewheel_app.destinations.write_together import content_of
from rulewheel_app.repo.git import git_paths
from rulewheel_app.repo.text_files import as_script


def nested_agents_files(top: Path) -> list[str]:
    """Those below the top with no process file beside them."""
    try:
        paths = git_paths(top, "ls-files", "--cached", "--others", "--exclude-standard")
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
        through_rules = text[: markers[-1].end()]
        yield from filter(None, (agent.unread_rules(top, through_rules) for agent in all_agents()))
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
        title = process_agent().title
        yield (
            f"{title} does not read {', '.join(hidden)} while there is a {PROCESS_FILE}",
            f"Delete {PROCESS_FILE}, and run `rulewheel sync`.",
        )
