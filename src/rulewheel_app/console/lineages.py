"""Where the boxes and arrows of a rule's lineage go: its proposals, itself, and its links."""

import textwrap
from dataclasses import dataclass

from rulewheel.domain.graph import Lineage
from rulewheel.domain.links import Relation
from rulewheel_app.terminal import counted

WIDTH, HEIGHT = 220, 76
_COLUMN, _ROW = 290, 92
_MOST_IN_A_COLUMN = 6


@dataclass(frozen=True)
class Box:
    x: int
    y: int
    title: str
    lines: list[str]
    kind: str
    path: str | None


@dataclass(frozen=True)
class Arrow:
    """`curve` is an SVG path."""

    curve: str
    conflict: bool


@dataclass(frozen=True)
class Drawing:
    boxes: list[Box]
    arrows: list[Arrow]
    width: int
    height: int
    left_out: int


def drawing_of(lineage: Lineage) -> Drawing:
    own, rules = lineage.rule_id, {rule.id: rule for rule in lineage.rules}
    proposals = [one for one in lineage.proposals if one.rule_id == own]
    links = [one for one in lineage.links if own in (one.rule_id, one.target_id)]
    links.sort(key=lambda link: link.relation is not Relation.CONFLICTS_WITH)
    shown = proposals[-_MOST_IN_A_COLUMN:], links[:_MOST_IN_A_COLUMN]
    rows = max(1, len(shown[0]), len(shown[1]))

    def box(column: int, row: float, title: str, text: str, kind: str, path: str | None) -> Box:
        lines = textwrap.wrap(text.replace("`", ""), 31, max_lines=2, placeholder="…")
        return Box(1 + column * _COLUMN, 1 + round(row * _ROW), title, lines, kind, path)

    centre = box(1, (rows - 1) / 2, "This rule", rules[own].statement, "own", None)
    boxes, arrows = [centre], []
    for row, proposal in enumerate(shown[0]):
        behind = sum(proposal.id in one.proposal_ids for one in lineage.corrections)
        evidence = f", from {counted(behind, 'correction')}" if behind else ""
        title = f"{proposal.analysis_type.replace('_', ' ').capitalize()}{evidence}"
        place = row + (rows - len(shown[0])) / 2
        boxes.append(
            box(0, place, title, proposal.statement, "proposal", f"/proposals/{proposal.id}")
        )
        arrows.append(_arrow(boxes[-1], centre, True, False))
    for row, link in enumerate(shown[1]):
        outward, conflict = link.rule_id == own, link.relation is Relation.CONFLICTS_WITH
        other = rules[link.target_id if outward else link.rule_id]
        words = link.relation.lower().replace("_", " ")
        title = f"This rule {words}" if outward or conflict else f"{words.capitalize()} this rule"
        place = row + (rows - len(shown[1])) / 2
        kind = "conflict" if conflict and not (other.retired or rules[own].retired) else "linked"
        statement = f"{'Retired: ' * other.retired}{other.statement}"
        boxes.append(box(2, place, title, statement, kind, f"/rules/{other.id}"))
        arrows.append(_arrow(centre, boxes[-1], outward, conflict))
    width = WIDTH + 2 + _COLUMN * (2 if links else 1)
    left_out = len(proposals) + len(links) - len(shown[0]) - len(shown[1])
    return Drawing(boxes, arrows, width, (rows - 1) * _ROW + HEIGHT + 2, left_out)


def _arrow(left: Box, right: Box, rightward: bool, conflict: bool) -> Arrow:
    ends = [(left.x + WIDTH, left.y + HEIGHT // 2), (right.x, right.y + HEIGHT // 2)]
    (x1, y1), (x2, y2) = ends if rightward else ends[::-1]
    middle = (x1 + x2) // 2
    return Arrow(f"M{x1} {y1} C{middle} {y1} {middle} {y2} {x2} {y2}", conflict)
