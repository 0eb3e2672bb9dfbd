"""A proposal or a rule, drawn for the terminal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from rulewheel.checks.kinds.protocol import Check
from rulewheel.domain.proposals import AnalysisType, Status
from rulewheel.domain.rules import RuleContent
from rulewheel.text.sequences import common_ends
from rulewheel_app.cli.review.graph_text import link_line
from rulewheel_app.destinations.levels import Origin
from rulewheel_app.services.review.check_text import check_as_text, episode_lines
from rulewheel_app.services.rules.read_rules import LinkedRule
from rulewheel_app.terminal import SHORT_ID, counted, inert

if TYPE_CHECKING:  # slow to load, and showing a rule needs none
    from rulewheel_app.services.review.incoming_rules import IncomingRule
    from rulewheel_app.services.review.previews import Preview
    from rulewheel_app.services.review.replay.results import Replay
    from rulewheel_app.services.rules.change_preview import ChangePreview
    from rulewheel_app.services.rules.rule_history import Difference, HistoryEntry


class _Page:
    def __init__(self) -> None:
        self._console = Console(soft_wrap=True, highlight=False)

    def heading(self, text: str) -> None:
        self._console.print()
        self._console.print(Text(inert(text), "bold cyan"))

    def line(self, text: str, style: str = "", indent: int = 2) -> None:
        for line in text.split("\n"):
            self._console.print(Text(" " * indent + inert(line), style))

    def diff(self, wrong: str, right: str) -> None:
        head, tail = common_ends(wrong, right)
        for sign, text, colour in (("-", wrong, "red"), ("+", right, "green")):
            offset = 0
            for line in text.split("\n") if text else ():
                start, end = max(0, head - offset), max(0, len(text) - tail - offset)
                parts = (line[:start], ""), (line[start:end], "bold"), (line[max(start, end) :], "")
                pieces = [(inert(part), style) for part, style in parts]
                self._console.print(Text.assemble(f"    {sign} ", *pieces, style=colour))
                offset += len(line) + 1


def print_preview(preview: Preview) -> None:
    page = _Page()
    page.line(f"Proposal {preview.id} ({preview.status}, {preview.analysis_type})", "bold", 0)
    if preview.status is not Status.PENDING:
        page.line(
            f"By {preview.decided_by}" + (f": {preview.reason}" if preview.reason else ""), indent=0
        )

    page.heading("1. Corrections")
    _evidence(page, preview)

    page.heading("2. What they reacted to")
    reactions = dict.fromkeys(item.reaction for item in preview.evidence if item.reaction)
    page.line("\n".join(reactions) or "Not recorded.")

    retires = preview.analysis_type is AnalysisType.RETIRE_RULE
    page.heading("3. Rule to retire" if retires else "3. Proposed rule")
    if preview.replaces and preview.replaces.statement != preview.statement:
        page.diff(preview.replaces.statement, preview.statement)
    _content(page, preview)
    if preview.replaces and preview.replaces.scope != preview.scope:
        page.diff(_scope(preview.replaces), _scope(preview))
    if preview.examples:
        page.line("Its examples:")
        _examples(page, preview)
    if preview.worded_by:
        page.line(f"Worded by {preview.worded_by}.", "dim")

    page.heading("4. Destination")
    page.line("\n".join(preview.destination.lines))
    if preview.personal:
        page.line(preview.personal.sentence, "yellow" * bool(preview.personal.other_projects))

    page.heading("5. Enforcement")
    if preview.replaces and preview.replaces.check != preview.check:
        page.line("Until now:", "bold")
        _check(page, preview.replaces.check)
        page.line("From approval:", "bold")
    _check(page, preview.check)
    page.line("\n".join(preview.enforcement))
    if preview.replay:
        _replay(page, preview.replay)

    page.heading("6. Conflicts")
    _conflicts(page, preview)
    if not preview.conflicts:
        page.line("None.")


def print_card(preview: Preview) -> None:
    """All that a new rule would commit, and a little of its evidence. Any other gets the whole."""
    from rulewheel_app.services.review.approval_explained import (  # slow to load
        SAID_OF_ANY_RULE,
        limits_of,
    )

    if preview.replaces or preview.destination.quotes_a_prompt:
        print_preview(preview)
        return
    page = _Page()
    _content(page, preview)
    _examples(page, preview)
    page.heading("Evidence")
    _evidence(page, preview.model_copy(update={"evidence": preview.evidence[-2:]}), brief=True)
    page.heading("Enforcement")
    _check(page, preview.check)
    if preview.check.reads_files:
        page.line("\n".join(one for one in preview.enforcement if one not in SAID_OF_ANY_RULE))
    for limit in limits_of(preview):
        page.line(limit, "yellow")
    if replay := preview.replay:
        _replay(page, replay.model_copy(update={"listed": replay.listed[:2]}))
    if (offer := preview.personal) and (offer.other_projects or offer.scope != preview.scope):
        page.line(offer.sentence, "yellow" * bool(offer.other_projects))
    _conflicts(page, preview)


def print_incoming(rules: Sequence[IncomingRule]) -> None:
    page = _Page()
    for one in rules:
        page.heading(f"{one.change.capitalize()}: rule {one.id[:SHORT_ID]}".removesuffix(" rule "))
        _content(page, one)
        if one.change in ("new", "changed"):
            _examples(page, one)
            _check(page, one.check)
            page.line("\n".join(one.enforcement))
        if one.replay:
            _replay(page, one.replay)
        for conflict in one.conflicts:
            page.line(conflict, "yellow")


def print_rule(rule: LinkedRule, paused: str = "", origin: Origin | None = None) -> None:
    page = _Page()
    page.line(f"Rule {rule.id} ({rule.status}, revision {rule.revision})", "bold", 0)
    _content(page, rule)
    origin = origin or Origin()
    source = f"pack {origin.pack}" if origin.pack else f"proposal {rule.proposal_id[:SHORT_ID]}"
    by = f" by {rule.approved_by}" if rule.approved_by else ""
    if rule.approved_at.timestamp() and (origin.pack or rule.proposal_id != rule.id):
        page.line(f"Approved{by} on {rule.approved_at:%Y-%m-%d}, from {source}.")
    else:  # nobody approved it on any known day
        page.line(f"From {source}." if origin.pack else "Written by hand.")
    if origin.level == "personal":
        page.line("It is personal: it holds in every repository on this machine.")
    if note := "It is switched off." if origin.switched_off else origin.conflict:
        page.line(note, "yellow")
    if rule.retired_at:
        page.line(f"Retired on {rule.retired_at:%Y-%m-%d}.", "yellow")
    if paused:
        page.line(f"It is {paused}.", "yellow")
    if rule.examples:
        page.heading("Examples")
    _examples(page, rule)
    page.heading("Enforcement")
    _check(page, rule.check)
    page.line(
        f"{counted(rule.evaluations, 'evaluation')}, {counted(rule.findings, 'distinct finding')}."
    )
    if rule.links:
        page.heading("Links")
    for link in rule.links:
        page.line(link_line(link))


def print_change(preview: ChangePreview) -> None:
    page = _Page()
    page.line(
        f"A change to rule {preview.rule_id[:SHORT_ID]}: {preview.content.statement}", "bold", 0
    )
    _differences(page, preview.differences)
    if preview.enforcement:
        page.heading("Enforcement")
        page.line("\n".join(preview.enforcement))
    if preview.replay:
        _replay(page, preview.replay)
    if preview.conflicts:
        page.heading("Conflicts")
        _conflicts(page, preview)
    page.heading("What it costs")
    page.line("\n".join(preview.costs), "yellow")


def print_history(entries: Sequence[HistoryEntry]) -> None:
    page = _Page()
    for entry in entries:
        page.heading(f"Version {entry.version}, " * bool(entry.version) + entry.caption)
        if entry.reason:
            page.line(entry.reason, "dim")
        _differences(page, entry.differences)
        if entry.content and not entry.differences:
            _content(page, entry.content)
            _check(page, entry.content.check)


def _differences(page: _Page, differences: Sequence[Difference]) -> None:
    for one in differences:
        page.line(f"{one.field.capitalize()}:")
        page.diff(one.old, one.new)


def _conflicts(page: _Page, preview: Preview | ChangePreview) -> None:
    for other in preview.conflicts:
        page.line(
            f"{other.kind.capitalize()} {other.id[:SHORT_ID]} {other.reason}: {other.statement}",
            "yellow",
        )


def _evidence(page: _Page, preview: Preview, brief: bool = False) -> None:
    if not (brief and preview.evidence):
        page.line(preview.source)
    for item in preview.evidence:
        facts = (
            f"{item.occurred_at:%Y-%m-%d}",
            item.author,
            item.repo,
            item.path,
            f"[{item.correction_id}]",
        )
        page.line("  ".join(filter(None, facts)), "dim")
        if item.path or item.wrong:
            page.diff(item.wrong, item.right)
        else:
            page.line(f'"{item.right}"', indent=4)
        if item.score is not None and not brief:
            page.line(f"Score {item.score}: {', '.join(item.signals) or 'no signal'}", "dim", 4)


def _replay(page: _Page, replay: Replay) -> None:
    page.line(f"Replay: {replay.summary}", "bold")
    for each in replay.listed:
        page.line(each.caption, "dim", 4)
        page.line(each.action, indent=6)
        if each.cure:
            page.line(f"It would have said: {each.cure}", "dim", 6)
        if each.said:
            page.line(f'You said: "{each.said}"', "dim", 6)


def _content(page: _Page, content: RuleContent) -> None:
    page.line(content.statement, "bold")
    page.line(f"{content.modality}, severity {content.severity}, scope {_scope(content)}")
    if content.written_in:
        page.line(f"Written in {', '.join(line.place for line in content.written_in)}")
    if content.rationale:
        page.line(content.rationale)


def _examples(page: _Page, content: RuleContent) -> None:
    for example in content.examples:
        page.line(example.path or "", "dim")
        page.diff(example.wrong, example.right)


def _scope(content: RuleContent) -> str:
    return " ".join(content.scope) or "everywhere"


def _check(page: _Page, check: Check) -> None:
    if sentence := check.explanation():
        page.line(sentence)
        for line in episode_lines(check):
            page.line(line, "dim", 4)
    else:
        page.line(f"{check.kind.capitalize()} check:")
        page.line(check_as_text(check).partition("\n")[2], "dim", 4)
