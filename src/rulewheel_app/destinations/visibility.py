"""Which instructions an agent will not read. Each agent takes one kind of file over another."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rulewheel.checks.managed_block import BEGIN, block_markers
from rulewheel.errors import RulewheelError
from rulewheel_app.agents import all_agents, process_agent
from rulewheel_app.agents.agent import AGENTS_FILE
from rulewheel_app.destinations.bundle_file import read_bundle
from rulewheel_app.destinations.instructions import IMPORTS_AGENTS_FILE, INSTRUCTION_FILES
from rulewheel_app.destinations.managed_files import ManagedFiles
from rulewheel_app.destinations.merge_setup import ATTRIBUTES_FILE
from rulewheel_app.destinations.paths import link_target
from rulewheel_app.destinations.routes import PROCESS_FILE
from rulewheel_app.destinations.scoped_files import scoped_on_disk
from rulewheel_app.destinations.write_together import content_of
from rulewheel_app.local.private_files import read_bytes
from rulewheel_app.repo.git import git_paths
from rulewheel_app.repo.ignored_files import ignored_warning
from rulewheel_app.repo.text_files import as_script


def nested_agents_files(top: Path) -> list[str]:
    """Those below the top with no process file beside them."""
    return [path for path in _nested(top) if not (top / path).with_name(PROCESS_FILE).exists()]


def _nested(top: Path) -> list[str]:
    try:
        paths = git_paths(top, "ls-files", "--cached", "--others", "--exclude-standard")
    except RulewheelError:
        paths = [file.relative_to(top).as_posix() for file in top.rglob(AGENTS_FILE)]
    named = sorted({path for path in paths if path.endswith(f"/{AGENTS_FILE}")})
    return [path for path in named if (top / path).exists()]


def _custom_files(top: Path) -> tuple[str, ...]:
    with suppress(RulewheelError):  # a damaged bundle is reported by what needs it
        return bundle.custom_files if (bundle := read_bundle(top)) else ()
    return ()


def unread_instructions(top: Path) -> Iterator[tuple[str, str]]:
    """Each as what is wrong, and its cure."""
    own_files = (file for file in (top / ".rulewheel").rglob("*") if file.name[0] != ".")
    blocks = [p for p in INSTRUCTION_FILES.values() if BEGIN.encode() in read_bytes(str(top / p))]
    made = [*blocks, *scoped_on_disk(top), *(f.relative_to(top).as_posix() for f in own_files)]
    if b"rulewheel" in read_bytes(str(top / ATTRIBUTES_FILE)):
        made.append(ATTRIBUTES_FILE)
    yield from filter(None, [ignored_warning(top, [*made, *_custom_files(top)])])
    text = as_script(content_of(top / AGENTS_FILE) or b"").text
    if markers := block_markers(text):
        through_rules = text[: markers[-1].end()]
        yield from filter(None, (agent.unread_rules(top, through_rules) for agent in all_agents()))
        added, nested = (
            len(through_rules[markers[0].start() :].encode(errors="replace")),
            _nested(top),
        )
        yield from filter(None, (agent.crowded_out(top, nested, added) for agent in all_agents()))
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
