"""Projects of any size, made through the pipeline. Each is built once in its folder."""

import itertools
import json
import random
from contextlib import closing
from dataclasses import asdict
from datetime import timedelta

from benchmarks.measuring import Cost, cost_of, fresh_copy
from benchmarks.workload import CORRECTIONS_TO_A_LESSON, START, WINDOW, corrections, rule_of
from rulewheel.decisions.proposal_commands import decide_command
from rulewheel.domain.judgements import Audience
from rulewheel.domain.proposals import Status
from rulewheel.events import verdicts as v
from rulewheel.events.decisions import ProposalDrafted
from rulewheel.events.envelope import Event
from rulewheel.events.inputs import ApproveProposal, ProposeRule
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import Deployment
from tests.support.cli import Cli
from tests.support.samples import lines

PROJECT = "benchmark"
APPROVED_AT = START + WINDOW + timedelta(hours=3)
NOW = APPROVED_AT + WINDOW + timedelta(hours=1)
CORRECTIONS_TO_A_RULE = 20
RECURRING = 0.05


def cli_for(home, at=NOW, **settings):
    return Cli(home, home.parent / "empty").using(project=PROJECT, at=at.isoformat(), **settings)


def opened(home, at=NOW, embedder="none"):
    return closing(Deployment(Settings(home=home, at=at, embedder=embedder, model=None), print))


def more_corrections(size, count, seed, start=START):
    """Of the lessons of the project of that size."""
    return corrections(count, size // CORRECTIONS_TO_A_LESSON, seed, start)


def ingested(folder, size):
    """A home with `size` corrections in one window and no rule, and what `ingest` cost."""
    home, record = folder / f"ingested-{size}", folder / f"ingested-{size}.json"
    if not record.exists():
        assert not home.exists(), f"{home} is half built: delete it"
        cost = _ingest(cli_for(home, APPROVED_AT), corrections(size))
        record.write_text(json.dumps(asdict(cost)))
    return home, Cost(**json.loads(record.read_text()))


def in_use(folder, size):
    """The same two weeks later, with a rule for every 20 corrections, and their record."""
    home, unfinished = folder / f"in-use-{size}", folder / f"unfinished-{size}"
    if not home.exists():
        fresh_copy(ingested(folder, size)[0], unfinished)
        with opened(unfinished, APPROVED_AT) as deployment:
            rule_ids = _approve(deployment, size // CORRECTIONS_TO_A_RULE)
            deployment.settle(PROJECT)
            deployment.append(list(_reports(rule_ids, size)))
        _ingest(cli_for(unfinished), more_corrections(size, int(size * RECURRING), 1, APPROVED_AT))
        unfinished.rename(home)
    return home


def with_more_rules(folder, size, rules):
    """The project in use, with rules about further lessons, up to that many in all."""
    home, unfinished = folder / f"in-use-{size}-{rules}", folder / f"unfinished-{size}"
    if not home.exists():
        fresh_copy(in_use(folder, size), unfinished)
        with opened(unfinished) as deployment:
            with deployment.store.writing(PROJECT) as writer:
                wanted = rules - size // CORRECTIONS_TO_A_RULE
                written = written_proposals(PROJECT, size // CORRECTIONS_TO_A_LESSON)
                for event, drafted in itertools.islice(written, wanted):
                    writer.append([event])
                    writer.decide([drafted], APPROVED_AT, event)
                    _approve_one(writer, _approval(PROJECT, drafted.proposal))
                assert len(writer.rules.by_id()) == rules, "some rules were refused"
            deployment.settle(PROJECT)
        unfinished.rename(home)
    return home


def written_proposals(project, first_lesson=0):
    """Each command with its draft. The few that would be refused are left out."""
    for lesson in itertools.count(first_lesson):
        command = ProposeRule(actor="maintainer", content=rule_of(lesson))
        event = Event(f"lesson-{lesson}", project, APPROVED_AT, command)
        if isinstance(drafted := decide_command(event, None, None)[0], ProposalDrafted):
            yield event, drafted


def _ingest(cli, rows):
    file = cli.folder.parent / "corrections.jsonl"
    with file.open("w") as stream:
        stream.writelines(lines([row]) for row in rows)
    return cost_of(cli, "ingest", file)


def approvals(state, count):
    """Of proposals for new rules, picked at random."""
    new = [one for one in state.proposals.having(Status.PENDING) if not one.draft.rule_id]
    return [_approval(state.name, one) for one in random.Random(0).sample(new, count)]


def _approval(project, proposal):
    command = ApproveProposal(actor="maintainer", proposal_id=proposal.id, digest=proposal.digest)
    return Event(proposal.id, project, APPROVED_AT, command)


def _approve(deployment, count):
    with deployment.store.writing(PROJECT) as writer:
        for event in approvals(writer, count):
            _approve_one(writer, event)
        return list(writer.rules.by_id())


def _approve_one(writer, event):
    """As the processor does, but without looking for links."""
    proposal = writer.proposals.get(event.data.proposal_id)
    writer.append([event])
    writer.decide(decide_command(event, proposal, None), APPROVED_AT, event)


def _reports(rule_ids, findings):
    """For each finding, three verdicts and a delivery. Half are judged, one in 50 of them false."""
    rng, checks = random.Random(0), findings // 10
    busiest_first = [rank**-0.7 for rank in range(1, len(rule_ids) + 1)]
    weighted = iter(rng.choices(rule_ids, busiest_first, k=40 * checks))
    for check in range(checks):
        verdicts = [_verdict(check, n, next(weighted), flagged=n < 10) for n in range(30)]
        outcomes = [
            v.Observation(rule_id=one.rule_id, finding_id=one.findings[0].id, basis=basis)
            for one in verdicts[:5]
            for basis in rng.choices(("fixed", "undone"), (49, 1))
        ]
        delivered = [next(weighted) for _ in range(10)]
        reports = (
            v.VerdictsRecorded(verdicts=verdicts),
            v.FindingsObserved(observations=outcomes),
            v.RulesDelivered(conversation=f"conversation-{check}", rule_ids=delivered),
        )
        time = APPROVED_AT + WINDOW * (check + 1) / checks
        yield from (Event(f"{check}-{n}", PROJECT, time, one) for n, one in enumerate(reports))


def _verdict(check, number, rule_id, flagged):
    finding = v.Flagged(
        id=f"{check:08x}{number:02x}",
        path=f"src/module_{check % 2000}.py",
        line=number + 1,
        shadow=True,
        snippet=f"def handle_{check}(order):\n    return order.total({number})\n",
        snippet_line=2,
    )
    return v.Verdict(
        evaluation_id=f"{check}-{number}",
        rule_id=rule_id,
        repo=f"repo-{check % 50}",
        findings=[finding] * flagged,
        shown_to=Audience.PERSON,
    )
