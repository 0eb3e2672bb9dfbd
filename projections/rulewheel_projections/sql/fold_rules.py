"""The part of the fold that changes rules and their links."""

from datetime import datetime

from rulewheel.decisions.evolve_rule import evolved
from rulewheel.domain.rules import Rule
from rulewheel.events.decisions import MaturityChanged, RulesLinked, RulesUnlinked, StatusChange
from rulewheel_projections.sql.public_documents import rule_document
from rulewheel_projections.sql.state.project import Project


def fold_rule(project: Project, rule: Rule, sequence: int) -> None:
    known = project.rules.get(rule.id)
    # An imported journal may have the rule of which this one had only a mirror.
    if known is None or known.revision < rule.revision or known.mirrored > rule.mirrored:
        project.rules.put(rule, sequence)
    _announce(project, rule.id, sequence)  # even unchanged, it has gained a proposal


def fold_taken_in(project: Project, rule: Rule, sequence: int, time: datetime) -> None:
    project.rules.put(rule, sequence, mirrored=True)
    project.audit.add_taken_in(rule, sequence, time)
    _announce(project, rule.id, sequence)


def fold_lifecycle(project: Project, decision: StatusChange, sequence: int) -> None:
    if (rule := project.rules.get(decision.rule_id)) is None:
        return
    # A person's command is in the log already.
    if isinstance(decision, MaturityChanged) and decision.actor is None:
        project.audit.add_move(decision, sequence)
    project.rules.put(evolved(rule, decision), sequence)
    _announce(project, rule.id, sequence)


def fold_link(project: Project, decision: RulesLinked | RulesUnlinked, sequence: int) -> None:
    link, known = decision.link, project.links.like(decision.link)
    if link.detected and known and not known.detected:
        return
    if isinstance(decision, RulesLinked):
        project.links.put(link)
    else:
        project.links.remove(link)
    for rule_id in (link.rule_id, link.target_id):
        _announce(project, rule_id, sequence)


def _announce(project: Project, rule_id: str, sequence: int) -> None:
    """Followers learn of a change from `documents` alone."""
    if rule := project.rules.get(rule_id):
        project.documents.put(rule_document(rule), sequence)
