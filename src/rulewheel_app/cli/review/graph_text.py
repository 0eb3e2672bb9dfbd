"""The graph's answers as text."""

from rulewheel.domain.graph import Conflicts, Hotspots, Lineage
from rulewheel.domain.links import Link
from rulewheel_app.terminal import SHORT_ID, counted, inert, print_table


def link_words(link: Link) -> str:
    return f"{link.rule_id[:SHORT_ID]} {link.relation} {link.target_id[:SHORT_ID]}"


def link_line(link: Link) -> str:
    return f"{link_words(link)} ({_origin(link.actor, link.reason)})"


def print_lineage(lineage: Lineage) -> None:
    for number, rule in enumerate(lineage.rules):
        if number:
            print()
        away = f", {counted(rule.distance, 'link')} away" if rule.distance else ""
        _line(0, f"Rule {rule.id[:SHORT_ID]} ({rule.status}{away}): {rule.statement}")
        for link in lineage.links:
            if rule.id in (link.rule_id, link.target_id):
                _line(1, link_line(link))
        for proposal in (one for one in lineage.proposals if one.rule_id == rule.id):
            approval = f"{proposal.analysis_type}, approved by {proposal.approved_by}"
            _line(1, f"Proposal {proposal.id[:SHORT_ID]} ({approval})")
            for one in (one for one in lineage.corrections if proposal.id in one.proposal_ids):
                facts = f"{one.occurred_at:%Y-%m-%d}", one.author, one.repo, one.path, f"[{one.id}]"
                _line(2, "  ".join(filter(None, facts)))


def print_conflicts(conflicts: Conflicts) -> None:
    for number, conflict in enumerate(conflicts.items):
        if number:
            print()
        _line(0, f"Conflict ({_origin(conflict.actor, conflict.reason)})")
        for rule in (conflict.rule, conflict.other):
            _line(1, f"{rule.id[:SHORT_ID]}  {rule.statement}")


def print_hotspots(hotspots: Hotspots) -> None:
    rows = [
        (s.corrections, s.repo or "-", s.folder, " ".join(r.id[:SHORT_ID] for r in s.rules) or "-")
        for s in hotspots.items
    ]
    if rows:
        print_table(("CORRECTIONS", "REPOSITORY", "FOLDER", "RULES"), rows)


def _origin(actor: str | None, reason: str | None) -> str:
    origin = f"by {actor}" if actor else "detected"
    return f"{origin}: {' '.join(reason.split())}" if reason else origin


def _line(depth: int, text: str) -> None:
    print("  " * depth + inert(text))
