from collections.abc import Iterator
from datetime import UTC, datetime

import pytest

from tests.app.http.api import Api, bearer, event, in_thread
from tests.support.cli import Cli
from tests.support.samples import preference, utcnow, utcnows
from tests.support.scrapes import samples

AFAR = {"Host": "rules.example"}


@pytest.fixture
def api(alone: Cli) -> Iterator[Api]:
    with in_thread(alone.home, metrics_rules=2) as api:
        yield api


def verdict(rule: str, number: int, **finding: bool) -> dict[str, object]:
    found = [{"id": f"f{number}", "path": "a.py", "line": 1} | finding] if finding else []
    return {"evaluation_id": f"e{number}", "rule_id": rule, "findings": found}


def send(api: Api, cli: Cli, project: str, id_: str, type_: str, **data: object) -> None:
    sent = event(id_, type_, **data) | {"project": project, "time": datetime.now(UTC).isoformat()}
    api.post("events", json=[sent]).raise_for_status()
    cli.using(project=project).ok("drain")


def test_a_rules_counters_equal_its_report_whatever_is_sent_again(api: Api, alone: Cli) -> None:
    cli = alone.using(project="shop")
    rule = cli.learn(utcnows())
    verdicts = [verdict(rule, n) for n in range(3)] + [verdict(rule, 3, shadow=True)]
    verdicts += [verdict(rule, n, shadow=False) for n in (4, 5)]
    seen = [("f3", "fixed"), ("f4", "overridden"), ("f5", "undone"), ("never-found", "fixed")]
    observations = [{"rule_id": rule, "finding_id": id_, "basis": basis} for id_, basis in seen]
    api.get("/metrics")
    for id_ in ("first", "again"):
        send(api, cli, "shop", id_, "verdicts.recorded", verdicts=verdicts)
    send(api, cli, "shop", "seen", "findings.observed", observations=observations)
    cli.ingest([utcnow(7, occurred_at=datetime.now(UTC).isoformat())])

    text, (report,) = api.get("/metrics").text, cli.ok("report", "--json").json["items"]

    evaluations = samples(text, "rule_evaluations_total", "project", "rule", "result", "action")
    assert {key: count for key, count in evaluations.items() if count} == {
        ("shop", rule, "passed", "none"): 3,
        ("shop", rule, "flagged", "advised"): 1,
        ("shop", rule, "flagged", "blocked"): 2,
    }
    judged = samples(text, "rule_judgements_total", "judgement")
    assert judged == {"true": report["true_findings"], "false": report["false_findings"]}
    assert (judged, report["evaluations"]) == ({"true": 1, "false": 2}, 6)
    assert samples(text, "rule_overrides_total", "rule")[rule] == report["overrides"] == 1
    assert samples(text, "rule_recurrences_total", "rule")[rule] == len(report["recurrences"]) == 1
    assert report["statement"] not in text

    api.post("findings/f3/judge?project_id=shop", json={"correct": False}).raise_for_status()
    cli.ok("rules", "retire", rule, "--reason", "wrong")
    later = api.get("/metrics").text
    assert samples(later, "rule_judgements_total", "judgement") == {"true": 1, "false": 3}
    assert samples(later, "rule_recurrences_total", "rule")[rule] == 1
    assert samples(later, "rule_in_force", "rule")[rule] == 0


def test_no_producer_adds_a_series_and_no_stranger_sees_a_name(api: Api, alone: Cli) -> None:
    rules = {p: alone.using(project=p).learn([preference()]) for p in ("shop", "bank", "late")}
    for project, rule in [*rules.items(), ("stray", rules["shop"])]:
        verdicts = [verdict(rule, 0), verdict("made-up", 0)]
        send(api, alone, project, "one", "verdicts.recorded", verdicts=verdicts)
    reader, producer = (bearer(alone, role, role, "bank") for role in ("reader", "producer"))
    del api.headers["Authorization"]

    def counts(headers: dict[str, str]) -> dict[object, float]:
        text = api.get("/metrics", headers=headers).text
        assert "made-up" not in text
        return samples(text, "rule_evaluations_total", "project")

    assert counts({}) == {"shop": 1, "bank": 1, "": 1}
    assert api.get("/metrics").text.count("\nrulewheel_rule_") == 8 * (2 + 1)
    assert counts(AFAR | reader) == {"bank": 1, "": 2}
    assert counts(AFAR) == counts(AFAR | producer) == {"": 3}
    assert counts({"X-Forwarded-For": "127.0.0.1"}) == {"": 3}
    assert api.get("/metrics", headers=AFAR | {"Authorization": "Bearer no"}).status_code == 401
    with in_thread(alone.home, public_metrics=True) as public:
        assert 'project="late"' in public.get("/metrics", headers=AFAR).text
