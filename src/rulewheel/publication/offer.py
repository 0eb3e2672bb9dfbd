"""A proposal as it is listed, previewed, tried and approved."""

from rulewheel.domain.proposals import Proposal
from rulewheel.publication.public_rule import public


def offered(proposal: Proposal) -> Proposal:
    """A stored draft may hold a secret, or a check that would not be drafted today.

    An approval carries the digest of the stored one.
    """
    draft, content = proposal.draft, public(proposal.draft.content)
    if content == draft.content:
        return proposal
    backtest = draft.backtest if content.check == draft.content.check else None
    draft = draft.model_copy(update={"content": content, "backtest": backtest})
    return proposal.model_copy(update={"draft": draft})
