"""Search and the graph show a rule as the bundle does: a stored one may still hold a secret."""

from rulewheel.domain.proposals import Proposal
from rulewheel.domain.rules import Rule, RuleContent
from rulewheel.domain.search import Document, Kind, content_document


def shown(content: RuleContent) -> RuleContent:
    from rulewheel.publication.public_rule import public  # it parses code, and is slow to load

    return public(content)


def rule_document(rule: Rule) -> Document:
    return content_document(Kind.RULE, rule.id, shown(rule.content), rule.status)


def proposal_document(proposal: Proposal) -> Document:
    content = shown(proposal.draft.content)
    return content_document(Kind.PROPOSAL, proposal.id, content, proposal.status)
