"""`rulewheel replay`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from rulewheel.errors import WrongCallError
from rulewheel_app.cli.progress import progress
from rulewheel_app.cli.review.rule_options import CheckOptions, Scope, built
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.cli.shared_options import date_in, with_shared_options
from rulewheel_app.terminal import SHORT_ID, counted, inert, print_model, say

if TYPE_CHECKING:
    from rulewheel_app.services.what_if.differences import (
        Differences,
        FindingDifferences,
        PastFinding,
        ProposalDifference,
    )

_MOST_LISTED, _MOST_IDS = 20, 5
_SEEN_IN = {
    "diff": "in an evaluated diff",
    "snippet": "beside another finding",
    "command": "in a stored command",
    "accepted_code": "in code that a person accepted",
    "corrected_code": "in code that a person corrected",
}


@with_shared_options
def replay(
    context: typer.Context,
    options: CheckOptions,
    what_if: Annotated[
        bool, typer.Option("--what-if", help="Write nothing, and print what would differ.")
    ] = False,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Another setting. Repeat for more."),
    ] = None,
    rule: Annotated[
        str | None, typer.Option(metavar="ID", help="The rule that gets the check or the scope.")
    ] = None,
    scope: Scope = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="As if the change had been made then.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show how proposals and findings would differ under other settings or a changed check."""
    from rulewheel.events.inputs import Changes
    from rulewheel_app.services.rules.read_rules import rule_named
    from rulewheel_app.services.what_if.replay import WhatIf, replay_what_if

    if not what_if:
        raise WrongCallError("give --what-if. To replay into the stores, run `rulewheel rebuild`")
    if bad := [one for one in settings or () if "=" not in one]:
        raise WrongCallError(f"--set takes NAME=VALUE, such as similarity=0.7, not {bad[0]!r}")
    workspace = session_of(context).bare_workspace
    language = rule_named(workspace, rule).content.language if rule else None
    changes = built(Changes, check=options.check(language), scope=scope)
    if bool(rule) != bool(changes.given()):
        raise WrongCallError("give --rule together with another check or scope")
    pairs = (one.partition("=") for one in settings or ())
    given = {name.strip().lower().replace("-", "_"): value.strip() for name, _, value in pairs}
    with progress() as report:
        found = replay_what_if(workspace, WhatIf(given, rule, changes, date_in(since)), report)
    if as_json:
        print_model(found)
    else:
        print("\n".join(map(inert, _lines(found))))
        for note in found.notes:
            say(note)


def _lines(found: "Differences") -> Iterator[str]:
    if not found.differs:
        yield (
            "No difference that the stored inputs can show."
            if found.findings.unknown
            else "No difference."
        )
    for difference in found.proposals:
        yield from _proposal(difference)
    yield from _findings(found.findings)
    for one in found.maturities:
        id_ = one.rule_id[:SHORT_ID]
        yield f"Rule {id_} would be {one.after}, not {one.before}: {one.statement}"


def _proposal(one: "ProposalDifference") -> Iterator[str]:
    old, new = one.before, one.after
    if shown := old or new:
        name = f" {old.id[:SHORT_ID]}" if old else ""
        facts = f"{shown.status}, {counted(len(shown.evidence_correction_ids), 'correction')}"
        yield f"{one.change.capitalize()} proposal{name} ({facts}): {shown.statement}"
    if old and new:
        yield from [f"  would be {new.status}"] * (new.status != old.status)
        yield from [f"  would say: {new.statement}"] * (new.statement != old.statement)
        yield from ["  would have another check"] * (new.check != old.check)
        yield from [f"  would apply to {', '.join(new.scope) or '**'}"] * (new.scope != old.scope)
    for verb, ids in (("gain", one.gained), ("lose", one.lost)):
        if ids:
            named = ", ".join(ids[:_MOST_IDS]) + ", ..." * (len(ids) > _MOST_IDS)
            yield f"  would {verb} {counted(len(ids), 'correction')}: {named}"


def _findings(findings: "FindingDifferences") -> Iterator[str]:
    yield from _past("would no longer be raised", findings.gone)
    if findings.new:
        yield f"{counted(len(findings.new), 'new finding')}:"
        yield from _some(
            [f"{f.path}:{f.line}  {_SEEN_IN[f.seen_in]}: {f.text}" for f in findings.new]
        )
    yield from _past("could not be tried again", findings.unknown)
    if findings.kept:
        yield f"{counted(findings.kept, 'finding')} would still be raised."


def _past(fate: str, findings: "Sequence[PastFinding]") -> Iterator[str]:
    if findings:
        judged = Counter(one.judgement for one in findings)
        tally = f"{judged['true']:,} true, {judged['false']:,} false, {judged['open']:,} open"
        yield f"{counted(len(findings), 'finding')} {fate} ({tally}):"
        # A true one that is lost matters most.
        ordered = sorted(findings, key=lambda f: (f.judgement != "true", f.path, f.line))
        yield from _some([f"{f.path}:{f.line}  {f.judgement}: {f.reason}" for f in ordered])


def _some(lines: Sequence[str]) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:_MOST_LISTED])
    if more := len(lines[_MOST_LISTED:]):
        yield f"  and {more:,} more, which --json lists"
