"""Two projects with something to find for each of the analysts' questions."""

import re
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from rulewheel.decisions.proposal_commands import proposal_named
from rulewheel.domain.proposals import Status
from rulewheel.domain.rules import RuleContent
from rulewheel.events.envelope import Event, Payload
from rulewheel.events.inputs import ApproveProposal, JudgeFinding, ProposeRule
from rulewheel.events.verdicts import Flagged, Verdict, VerdictsRecorded
from rulewheel.ids import content_id
from tests.support.graphs import ACTOR, prose, swap
from tests.support.pipeline import Pipeline, captured
from tests.support.samples import Row, day, remark, utcnow

DEPOT, YARD = "depot", "yard"
_MANUAL = (Path(__file__).parents[2] / "docs/reference/graph.md").read_text()
QUERIES = dict(re.findall(r"### (.+)\n\n```cypher\n([^`]+)```", _MANUAL))
# By the command that the manual names beside each.
QUESTIONS = dict(
    re.findall(r"### .+\n\n`rulewheel graph (\w+)`(?s:.+?)```cypher\n([^`]+)```", _MANUAL)
)


def send(pipeline: Pipeline, project: str, *data: Payload) -> None:
    pipeline.send(*(Event(uuid4().hex, project, pipeline.now, d) for d in data), project=project)


def correct(pipeline: Pipeline, *rows: Row, **makers: str) -> None:
    events = (captured(row, DEPOT) for row in rows)
    pipeline.send(
        *(replace(e, data=e.data.model_copy(update=makers)) for e in events), project=DEPOT
    )


def write_rules(pipeline: Pipeline, project: str, *contents: RuleContent) -> list[str]:
    """It approves all else that is pending too."""
    written = [ProposeRule(actor=ACTOR, content=content) for content in contents]
    send(pipeline, project, *written)
    with pipeline.store.reading(project) as state:
        pending = state.proposals.having(Status.PENDING)
    approvals = (ApproveProposal(actor=ACTOR, proposal_id=p.id, digest=p.digest) for p in pending)
    send(pipeline, project, *approvals)
    return [content_id("rule", proposal_named(one)) for one in written]


def found(rule_id: str, judged: str, **makers: str) -> list[Payload]:
    """A finding for each letter: `t` is judged true, `f` false, and `?` not at all."""
    ids = [uuid4().hex for _ in judged]
    findings = tuple(Flagged(id=id_, path="a.py", line=1, shadow=True) for id_ in ids)
    verdict = Verdict(evaluation_id=uuid4().hex, rule_id=rule_id, findings=findings, **makers)
    judgements = (
        JudgeFinding(actor=ACTOR, rule_id=rule_id, finding_id=id_, correct=letter == "t")
        for id_, letter in zip(ids, judged, strict=True)
        if letter != "?"
    )
    return [VerdictsRecorded(verdicts=(verdict,)), *judgements]


def fill_depot(pipeline: Pipeline) -> dict[str, str]:
    """The ids of the depot's rules, by a word for each. They are approved on day 30."""
    correct(pipeline, *(utcnow(n, occurred_at=day(2)) for n in range(6)), team="web")
    tests = prose("Run the tests before committing.")
    rules = write_rules(pipeline, DEPOT, swap("pip", "uv"), swap("npm", "pnpm"), tests)
    with pipeline.store.reading(DEPOT) as state:
        (learned,) = state.rules.by_id().keys() - set(rules)
    ids = dict(zip(("utc", "uv", "pnpm", "tests"), [learned, *rules], strict=True))
    others = [
        remark(n, "No, undo that.") | {"occurred_at": day(1.4 if n < 10 else 40)} for n in range(40)
    ]
    correct(pipeline, *others)
    correct(pipeline, utcnow(7, occurred_at=day(40)), agent="cursor", model="small", team="web")
    send(
        pipeline,
        DEPOT,
        *found(ids["utc"], "ttf?", agent="claude", model="large"),
        *found(ids["uv"], "tff", agent="claude", model="large"),
        *found(ids["uv"], "t"),
    )
    write_rules(
        pipeline,
        YARD,
        swap("pip install", "uv pip install", "tools/**"),
        swap("npm", "yarn"),
        prose("Always run the tests before you commit."),
        prose("Run the linter before committing."),
    )
    return ids
