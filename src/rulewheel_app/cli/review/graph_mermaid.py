"""The graph's answers as Mermaid flowcharts."""

import re

from rulewheel.domain.graph import Conflicts, Hotspots, Lineage, RuleNode
from rulewheel_app.terminal import SHORT_ID, counted, inert

_LONGEST_LABEL = 100
# Mermaid reads meaning into most punctuation, even between quotes, so little is let through.
_UNSAFE = re.compile(r"[^\w .,/()-]")


class _Chart:
    """Nodes are numbered, so that users' text occurs only in labels."""

    def __init__(self) -> None:
        self._names: dict[object, str] = {}
        self._lines = ["flowchart LR"]

    def node(self, key: object, label: str, shape: str = "[{}]") -> str:
        if key not in self._names:
            self._names[key] = f"n{len(self._names)}"
            self._lines.append(self._names[key] + shape.format(_quoted(label)))
        return self._names[key]

    def rule(self, rule: RuleNode) -> str:
        return self.node(("rule", rule.id), f"{rule.id[:SHORT_ID]} {rule.statement}")

    def edge(self, source: str, label: str, target: str, directed: bool = True) -> None:
        self._lines.append(f"{source} {'-->' if directed else '<-->'}|{label}| {target}")

    def __str__(self) -> str:
        return "\n  ".join(self._lines)


def lineage_chart(lineage: Lineage) -> str:
    chart = _Chart()
    rules = {rule.id: chart.rule(rule) for rule in lineage.rules}
    for link in lineage.links:
        chart.edge(
            rules[link.rule_id], link.relation, rules[link.target_id], link.relation.directed
        )
    proposals = {}
    for proposal in lineage.proposals:
        label = f"Proposal {proposal.id[:SHORT_ID]} ({proposal.analysis_type})"
        proposals[proposal.id] = chart.node(("proposal", proposal.id), label, "([{}])")
        chart.edge(rules[proposal.rule_id], "DERIVES_FROM", proposals[proposal.id])
    for one in lineage.corrections:
        label = f"{one.occurred_at:%Y-%m-%d} {one.path or one.id}"
        node = chart.node(("correction", one.id), label, "({})")
        for proposal_id in one.proposal_ids:
            chart.edge(proposals[proposal_id], "DERIVES_FROM", node)
    if lineage.truncated:
        chart.node("cut", "Further rules or older corrections are left out.")
    return str(chart)


def conflicts_chart(conflicts: Conflicts) -> str:
    chart = _Chart()
    for one in conflicts.items:
        chart.edge(chart.rule(one.rule), "CONFLICTS_WITH", chart.rule(one.other), directed=False)
    return str(chart)


def hotspots_chart(hotspots: Hotspots) -> str:
    chart = _Chart()
    for spot in hotspots.items:
        label = f"{counted(spot.corrections, 'correction')} in {spot.folder}"
        folder = chart.node(("folder", spot.repo, spot.folder), label, "({})")
        if spot.repo:
            chart.edge(folder, "IN", chart.node(("repository", spot.repo), spot.repo, "[({})]"))
        for rule in spot.rules:
            chart.edge(chart.rule(rule), "DERIVES_FROM", folder)
    return str(chart)


def _quoted(text: str) -> str:
    line = inert(" ".join(text.split()))
    line = line if len(line) <= _LONGEST_LABEL else f"{line[: _LONGEST_LABEL - 3]}..."
    return '"' + _UNSAFE.sub(lambda found: f"#{ord(found[0])};", line) + '"'
