"""`rulewheel rules promote`, `demote`, `edit`, `retire`, `restore`, `history` and `graduate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from rulewheel.errors import RulewheelError
from rulewheel_app.cli.enforce.sync import sync_after_change
from rulewheel_app.cli.review import rule_options
from rulewheel_app.cli.review.confirm_incoming import Approve
from rulewheel_app.cli.session import AsJson, RuleId, Session, session_of
from rulewheel_app.cli.shared_options import with_shared_options
from rulewheel_app.terminal import SHORT_ID, in_terminal, inert, print_items, print_model, say

if TYPE_CHECKING:
    from collections.abc import Callable

    from rulewheel.domain.rules import Rule
    from rulewheel_app.services.rules.change_preview import ChangePreview
    from rulewheel_app.services.rules.change_rule import Lifecycle
    from rulewheel_app.services.workspace import Workspace

app = typer.Typer()
Reason = Annotated[str, typer.Option(help="Why, for the record.")]


@app.command()
def promote(
    context: typer.Context,
    rule_id: RuleId,
    reason: Reason,
    to: Annotated[
        Literal["stable", "proven"] | None, typer.Option(help="The next, unless given.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Raise a rule's maturity yourself, without waiting for its record."""
    from rulewheel.domain.rules import Maturity

    level = to and Maturity(to)
    rule = change(context, rule_id, lambda r: r.promote(reason, level), as_json, is_relative=not to)
    _tell(context, rule, as_json)


@app.command()
def demote(
    context: typer.Context,
    rule_id: RuleId,
    reason: Reason,
    to: Annotated[
        Literal["experimental", "stable"] | None, typer.Option(help="The next below, unless given.")
    ] = None,
    approve: Approve = None,
    as_json: AsJson = False,
) -> None:
    """Lower a rule's maturity, after saying what that costs. It must earn it again from now."""
    from rulewheel.domain.rules import Maturity

    level = to and Maturity(to)
    rule = change(
        context, rule_id, lambda r: r.demote(reason, level), as_json, approve, is_relative=not to
    )
    _tell(context, rule, as_json)


@app.command()
@with_shared_options
def edit(
    context: typer.Context,
    rule_id: RuleId,
    reason: Reason,
    options: rule_options.EditOptions,
    approve: Approve = None,
    as_json: AsJson = False,
) -> None:
    """Change a rule. Another check or scope is previewed and back-tested first."""

    def edited(lifecycle: "Lifecycle") -> "Rule":
        return lifecycle.edit(reason, options.changes(lifecycle.rule.content.language, "rules"))

    rule = change(context, rule_id, edited, as_json, approve)
    if options.scope:
        say(f"Its scope is {' '.join(rule.content.scope) or 'everywhere'}")
    _tell(context, rule, as_json)


@app.command()
def retire(
    context: typer.Context, rule_id: RuleId, reason: Reason, as_json: AsJson = False
) -> None:
    """Stop checking and delivering a rule. Its history stays."""
    _tell(context, change(context, rule_id, lambda r: r.retire(reason), as_json), as_json)


@app.command()
def restore(
    context: typer.Context,
    rule_id: RuleId,
    reason: Reason,
    to: Annotated[
        int | None, typer.Option(min=1, metavar="VERSION", help="One that `rules history` lists.")
    ] = None,
    approve: Approve = None,
    as_json: AsJson = False,
) -> None:
    """Bring a retired rule back, in shadow, or bring back an earlier version of a rule."""
    rule = change(context, rule_id, lambda r: r.restore(reason, to), as_json, approve)
    _tell(context, rule, as_json)


@app.command()
def history(context: typer.Context, rule_id: RuleId, as_json: AsJson = False) -> None:
    """Print each change of a rule, with the old and the new, the newest first."""
    from rulewheel_app.cli.review.print_preview import print_history
    from rulewheel_app.services.rules.rule_history import rule_history
    from rulewheel_app.services.rules.seen_rules import note_seen

    entries = rule_history(workspace := session_of(context).workspace, rule_id)
    note_seen(workspace, {one.rule_id or "": one.digest or "" for one in entries[:1]})
    changes = [one for one in entries if one.differences or one.version]
    if as_json:
        print_items(changes)
        return
    print_history(changes)
    if sum(bool(one.version) for one in changes) > 1:
        say(f"`rulewheel rules restore {rule_id} --to VERSION --reason WHY` brings one back.")


@app.command()
def graduate(context: typer.Context, as_json: AsJson = False) -> None:
    """Run the daily `auto_promote_rules` job now."""
    from rulewheel.events.decisions import MaturityChanged
    from rulewheel_app.services.rules.graduate_rules import graduate_now

    session = session_of(context)
    made = graduate_now(session.workspace)
    if as_json:
        print_items(made)
    for one in () if as_json else made:
        if isinstance(one, MaturityChanged):
            print(inert(f"Rule {one.rule_id[:SHORT_ID]} is now {one.maturity}: {one.reason}."))
        else:
            rule, id_ = (one.proposal.draft.rule_id or "")[:SHORT_ID], one.proposal.id[:SHORT_ID]
            print(f"Rule {rule} has false findings: see `rulewheel proposals show {id_}`.")
    if not made:
        say("No rule moved. `rulewheel rules show ID` says what one still needs.")
    sync_after_change(session.workspace)


def change(
    context: typer.Context,
    rule_id: str,
    act: "Callable[[Lifecycle], Rule]",
    as_json: bool,
    approved: str | None = None,
    is_relative: bool = False,
) -> "Rule":
    """What the person has to read first is shown: a preview, or another person's change."""
    from rulewheel_app.cli.review.print_preview import print_change, print_history
    from rulewheel_app.services.rules.change_rule import Lifecycle, StaleRuleError, UnapprovedError
    from rulewheel_app.services.rules.seen_rules import digest_seen, note_seen

    def confirm(preview: "ChangePreview") -> bool:
        if not as_json:
            print_change(preview)
            if in_terminal():
                return typer.confirm("Approve?", default=False, err=True)
        return not preview.needs_approval

    workspace, here = _keeper(context, rule_id), session_of(context).here
    lifecycle = Lifecycle(workspace, rule_id, approved, confirm, _if_usable(here))
    lifecycle.digest = approved or digest_seen(workspace, lifecycle.rule, is_relative)
    try:
        rule = act(lifecycle)
    except UnapprovedError as refusal:
        if as_json:
            print_model(refusal.preview)
        again = f"To approve this, run it again with `--approve {refusal.preview.digest}`"
        raise RulewheelError(f"nothing was changed. {again}.") from refusal
    except StaleRuleError as refusal:
        (print_items if as_json else print_history)(refusal.changes)
        note_seen(workspace, {one.rule_id or "": one.digest or "" for one in refusal.changes})
        again = "run it again" + " without --approve" * bool(approved)
        raise RulewheelError(f"{refusal}. If you still want your change, {again}.") from refusal
    note_seen(workspace, {rule.id: rule.digest})
    return rule


def _if_usable(here: Session) -> "Workspace | None":
    """A repository's faults must not keep the person from their own rules."""
    try:
        return here.workspace
    except RulewheelError:
        return None


def _keeper(context: typer.Context, rule_id: str) -> "Workspace":
    from rulewheel_app.services.rules.list_levels import pack_rule_named
    from rulewheel_app.services.sync.take_in import keeper_of_rule

    workspace = session_of(context).workspace
    if rule := pack_rule_named(workspace, Path.cwd(), rule_id):
        raise RulewheelError(
            f"rule {rule.id[:SHORT_ID]} is a pack's. `rulewheel packs switch {rule.id[:SHORT_ID]} "
            "MODE` makes it off, shadow or enforced. Change its words in the pack's source."
        )
    return keeper_of_rule(workspace, Path.cwd(), rule_id)


def _tell(context: typer.Context, rule: "Rule", as_json: bool) -> None:
    from rulewheel_app.services.rules.read_rules import view_of

    session = session_of(context)
    if as_json:
        print_model(view_of(session.workspace, rule))
    else:
        print(f"Rule {rule.id[:SHORT_ID]}, revision {rule.revision}, is {rule.force}.")
    sync_after_change(session.workspace)
