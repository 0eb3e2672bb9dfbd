"""What must change in a repository's files for them to carry a bundle."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from rulewheel_app.agents import process_agent
from rulewheel_app.agents.agent import AGENTS_FILE
from rulewheel_app.config.destination_settings import EVERY_AGENT, DestinationSettings
from rulewheel_app.destinations.already_said import AlreadySaid
from rulewheel_app.destinations.bundle import Bundle, BundledRule
from rulewheel_app.destinations.bundle_file import bundle_texts
from rulewheel_app.destinations.entries import corrections_body, custom_entry
from rulewheel_app.destinations.instructions import (
    IMPORTS_AGENTS_FILE,
    INSTRUCTION_FILES,
    SEE_PROCESS_FILE,
    agents_in,
    instruction_body,
)
from rulewheel_app.destinations.layout_free import yaml_lines
from rulewheel_app.destinations.levels import pack_rules, placed_rules
from rulewheel_app.destinations.managed_files import ManagedFiles
from rulewheel_app.destinations.merge_setup import attributes_edit
from rulewheel_app.destinations.paths import inside
from rulewheel_app.destinations.routes import CORRECTIONS_FILE, PROCESS_FILE, Kind, route_of
from rulewheel_app.destinations.scanner import scanner_files
from rulewheel_app.destinations.scoped_files import scoped_files, scoped_on_disk
from rulewheel_app.destinations.visibility import nested_agents_files
from rulewheel_app.destinations.write_together import FileEdit, content_of
from rulewheel_app.repo.checkout import PROJECT_FILE
from rulewheel_app.repo.committed_project import project_in
from rulewheel_app.repo.text_files import as_script


def planned_edits(
    top: Path,
    bundle: Bundle,
    committed: Bundle | None,
    settings: DestinationSettings,
    upgrade: bool = False,
) -> list[FileEdit]:
    """The bundle comes last: while it is the old one, it names the files still to be cleared.

    Without `upgrade`, one of an older format stays so until a rule changes.
    """
    routed: dict[Kind, list[BundledRule]] = defaultdict(list)
    entries: dict[str, list[str]] = defaultdict(list)
    rules, said = [], AlreadySaid(top)
    for rule in (said.with_own_lines(one, committed) for one in bundle.rules):
        route = route_of(rule, rule.prompt, settings.destinations)
        routed[route.kind].append(rule)
        if route.custom:
            entries[route.path].append(custom_entry(rule, route.custom))
        # A person's own words are committed only where a destination asks for them.
        rules.append(rule if route.custom else rule.model_copy(update={"prompt": None}))
    bundle = bundle.model_copy(
        update={"rules": tuple(rules), "custom_files": tuple(sorted(entries))}
    )
    texts = bundle_texts(top, bundle, committed)
    stays_old = bool(texts and committed and committed.as_filed == bundle.as_filed and not upgrade)

    files = ManagedFiles(top, bundle.position, in_order=bool(texts) and not stays_old)
    agents = agents_in(top, settings, bool(routed["process"]))
    told = [rule for rule in placed_rules(rules, pack_rules(top)) if rule.in_force]
    on_process = {rule.id for rule in routed["process"]}
    process = [rule for rule in told if rule.id in on_process]
    _instruct(top, files, said, agents, told, process, settings.instruction_budget)
    if settings.instructions is None and _is_unused(top, files):
        agents -= {process_agent().name}
    for scoped in scoped_files(told, agents, settings.instruction_budget, said.new_to):
        files.put(scoped.path, scoped.body, scoped.front_matter)
    for path in scoped_on_disk(top):
        files.put(path, None)
    files.put(CORRECTIONS_FILE, corrections_body(routed["corrections"]))
    for path in (*entries, *(committed.custom_files if committed else ())):
        files.put(path, "\n\n".join(entries.pop(path, ())) or None)
    edits = files.edits()
    wholes: dict[str, str | None] = {} if project_in(top) else {PROJECT_FILE: f"{bundle.project}\n"}
    if not stays_old:
        customs, has_rules = [one.path for one in settings.destinations], bool(bundle.stages)
        edits.append(attributes_edit(top, customs, wanted=has_rules))
        wholes |= scanner_files(top, routed["pattern_scanner"]) | texts
    edits += [_whole(top, path, text) for path, text in wholes.items()]
    return [edit for edit in edits if edit.old != edit.new]


def _is_unused(top: Path, files: ManagedFiles) -> bool:
    """Whether the only sign of the process file's agent is that file, as a sync made it."""
    signs = (sign for sign in process_agent().signs if sign != PROCESS_FILE)
    is_ours = all(word[0] == "@" for word in (files.own_text(PROCESS_FILE) or "").split())
    return (
        is_ours
        and not (top / PROCESS_FILE).is_symlink()
        and not any((top / s).exists() for s in signs)
    )


def _instruct(
    top: Path,
    files: ManagedFiles,
    said: AlreadySaid,
    agents: Collection[str],
    rules: Sequence[BundledRule],
    process: Sequence[BundledRule],
    budget: int,
) -> None:
    opening, owner = "", process_agent().name
    if owner in agents and files.own_text(PROCESS_FILE) is None:
        # Given that file, its agent would stop reading every AGENTS.md.
        nested = nested_agents_files(top)
        if nested and EVERY_AGENT in agents:
            agents = {*agents} - {owner}
        hidden = [AGENTS_FILE] * bool(files.own_text(AGENTS_FILE)) + nested
        opening = "".join(f"@{path}\n" for path in hidden if path.isprintable())
    imports = IMPORTS_AGENTS_FILE.search(files.own_text(PROCESS_FILE) or opening)
    linked = files.real(PROCESS_FILE) == files.real(AGENTS_FILE)
    listed = () if imports and EVERY_AGENT in agents and not linked else rules
    if owner in agents:
        reader = EVERY_AGENT if linked else owner
        body = instruction_body(said.new_to(reader, listed), said.new_to(reader, process), budget)
        files.put(PROCESS_FILE, body, opening)
    has_own = IMPORTS_AGENTS_FILE.sub("", files.own_text(PROCESS_FILE) or "").strip()
    openings = {AGENTS_FILE: SEE_PROCESS_FILE} if has_own and not imports else {}
    for agent, path in INSTRUCTION_FILES.items():
        # One that is a link to another gets the list once.
        wanted = agent in agents and agent != owner and not files.is_filled(path)
        body = instruction_body(said.new_to(agent, rules), (), budget) if wanted else None
        files.put(path, body, openings.get(path, ""))


def _whole(top: Path, path: str, text: str | None) -> FileEdit:
    """A file that is all Rulewheel's. It keeps git's line ends, and a formatter's layout."""
    file = inside(top, path)
    old = content_of(file)
    differs = path.endswith(".yml") and text and old != text.encode()
    if differs and text and old and [*yaml_lines(as_script(old).text)] == [*yaml_lines(text)]:
        return FileEdit(path, file, old, old)
    if text is not None and old and 0 < old.count(b"\r\n") == old.count(b"\n"):
        text = text.replace("\n", "\r\n")
    return FileEdit(path, file, old, None if text is None else text.encode())
