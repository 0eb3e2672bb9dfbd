"""Taking back a correction that was sent by mistake."""

from rulewheel.errors import NotFoundError, RulewheelError
from rulewheel_app.services.admin import forget
from rulewheel_app.services.capture.read_corrections import correction_named
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.terminal import SHORT_ID


def take_back(workspace: Workspace, correction_id: str, anyones: bool) -> forget.Loss:
    """It is forgotten, unless that would undo a person's approval, or their edit of a proposal."""
    summary = correction_named(workspace, correction_id) if correction_id.isprintable() else None
    if summary is None or not (anyones or summary.author == workspace.actor):
        raise NotFoundError(f"there is no such correction{'' if anyones else ' of yours'}")
    loss = forget.loss_of(workspace, [correction_id])
    rules = loss.erased_rule_ids or (loss.kept_rule_ids if summary.status == "approved" else ())
    at_stake = [f"rule {id_[:SHORT_ID]}" for id_ in rules]
    with workspace.reading() as state:
        withdrawn = filter(None, map(state.proposals.get, loss.withdrawn_proposal_ids))
        at_stake += [f"the edited proposal {p.id[:SHORT_ID]}" for p in withdrawn if p.edited_fields]
    if at_stake:
        raise RulewheelError(
            f"{at_stake[0]} rests on this correction, so it was not taken back. "
            f"`rulewheel forget {correction_id}` says what that would cost, and asks first"
        )
    return forget.forget(workspace, loss)
