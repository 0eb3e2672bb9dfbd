"""Whether the journal has rules or proposals that release 0.1.0 should not have made."""

from collections.abc import Iterator

from rulewheel.domain.proposals import Status
from rulewheel.publication.public_rule import holds_a_secret
from rulewheel_app.services.doctor.diagnosis import Diagnosis
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.terminal import SHORT_ID


def check_stored_rules(workspace: Workspace) -> Iterator[Diagnosis]:
    """No statement is printed, since it may hold the secret."""
    with workspace.reading() as state:
        rules = list(state.rules.by_id(retired_too=True).values())
        others = [
            *state.proposals.having(Status.PENDING),
            *state.proposals.having(Status.DISMISSED),
        ]
    stored = [
        *(("rules", rule.id, rule.content) for rule in rules),
        *(("proposals", proposal.id, proposal.draft.content) for proposal in others),
    ]
    for group, id_, content in stored:
        if holds_a_secret(content):
            yield Diagnosis(
                "journal",
                "warning",
                f"It holds a secret, which `rulewheel {group} show {id_[:SHORT_ID]}` prints",
                "`rulewheel forget --containing SECRET` removes it, and any rule that quotes it.",
            )
    for rule in rules:
        id_ = rule.id[:SHORT_ID]
        if rule.content.check.flags_everything and not rule.retired_at:
            yield Diagnosis(
                "journal",
                "warning",
                f"The check of rule {id_} would flag ordinary code everywhere, so it is not run",
                f'Drop it with `rulewheel rules edit {id_} --guidance --reason "Too broad"`, '
                "or give a narrower `--pattern`.",
            )
