"""`rulewheel rules promote`, `demote`, `edit`, `retire`, `restore` and `graduate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from rulewheel.errors import RulewheelError
from rulewheel_app.cli.enforce.sync import sync_after_change
from rulewheel_app.cli.review import rule_options
from rulewheel_app.cli.session import AsJson, RuleId, session_of
from rulewheel_app.cli.shared_options import with_shared_options
from rulewheel_app.terminal import SHORT_ID, inert, print_items, print_model, say

if TYPE_CHECKING:
    from rulewheel.domain.rules import Rule
    from rulewheel_app.services.review.change_rule import Lifecycle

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

    _tell(context, lifecycle_of(context, rule_id).promote(reason, to and Maturity(to)), as_json)


@app.command()
def demote(
    context: typer.Context,
    rule_id: RuleId,
    reason: Reason,
    to: Literal["experimental", "stable"] = "experimental",
    as_json: AsJson = False,
) -> None:
    """Lower a rule's maturity. It must earn it again from now."""
    from rulewheel.domain.rules import Maturity

    _tell(context, lifecycle_of(context, rule_id).demote(reason, Maturity(to)), as_json)


@app.command()
@with_shared_options
def edit(
    context: typer.Context,
    rule_id: RuleId,
    reason: Reason,
    options: rule_options.EditOptions,
    as_json: AsJson = False,
) -> None:
    """Change a rule. With another check, it goes back to shadow."""
    from rulewheel_app.services.review.approval_explained import tried_out
    from rulewheel_app.services.review.repository_objections import repository_of

    lifecycle = lifecycle_of(context, rule_id)
    changes = options.changes(lifecycle.rule.content.language, "rules")
    rule = lifecycle.edit(reason, changes)
    if changes.check is not None and (sentence := rule.content.check.explanation()):
        say(sentence)
    if changes.scope is not None:
        say(f"Its scope is {' '.join(rule.content.scope) or 'everywhere'}")
    if changes.scope is not None or changes.check is not None:
        repository = repository_of(session_of(context).workspace)
        for line in tried_out(rule.content, repository.run(rule.content) if repository else None):
            say(line)
    _tell(context, rule, as_json)


@app.command()
def retire(
    context: typer.Context, rule_id: RuleId, reason: Reason, as_json: AsJson = False
) -> None:
    """Stop checking and delivering a rule. Its history stays."""
    _tell(context, lifecycle_of(context, rule_id).retire(reason), as_json)


@app.command()
def restore(
    context: typer.Context, rule_id: RuleId, reason: Reason, as_json: AsJson = False
) -> None:
    """Bring a retired rule back, in shadow."""
    _tell(context, lifecycle_of(context, rule_id).restore(reason), as_json)


@app.command()
def graduate(context: typer.Context, as_json: AsJson = False) -> None:
    """Run the daily `auto_promote_rules` job now."""
    from rulewheel.events.decisions import MaturityChanged
    from rulewheel_app.services.review.change_rule import graduate_now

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


def lifecycle_of(context: typer.Context, rule_id: str) -> "Lifecycle":
    from rulewheel_app.services.review.change_rule import Lifecycle
    from rulewheel_app.services.review.list_levels import pack_rule_named
    from rulewheel_app.services.sync.take_in import keeper_of_rule

    workspace = session_of(context).workspace
    if rule := pack_rule_named(workspace, Path.cwd(), rule_id):
        raise RulewheelError(
            f"rule {rule.id[:SHORT_ID]} is a pack's. `rulewheel packs switch {rule.id[:SHORT_ID]} "
            "MODE` makes it off, shadow or enforced. Change its words in the pack's source."
        )
    return Lifecycle(keeper_of_rule(workspace, Path.cwd(), rule_id), rule_id)


def _tell(context: typer.Context, rule: "Rule", as_json: bool) -> None:
    from rulewheel_app.services.review.read_rules import view_of

    session = session_of(context)
    if as_json:
        print_model(view_of(session.workspace, rule))
    else:
        print(f"Rule {rule.id[:SHORT_ID]}, revision {rule.revision}, is {rule.force}.")
    sync_after_change(session.workspace)
