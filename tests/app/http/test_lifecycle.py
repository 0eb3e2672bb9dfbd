from tests.app.http.api import Api, bearer, event, in_thread
from tests.support.cli import Cli
from tests.support.cluster import eventually
from tests.support.samples import MISTAKE

WHY = {"reason": "The team agreed."}


def evaluate(api: Api, text: str, **fields: str) -> dict:
    return api.post(
        "evaluate", json={"files": [{"path": "app/new.py", "content": text}]} | fields
    ).json()


def test_an_agents_fix_and_a_challenge_judge_nothing_and_a_person_does(api: Api, cli: Cli) -> None:
    rule = api.learn()
    finding = evaluate(api, MISTAKE, agent_id="claude")["warnings"][0]["id"]
    eventually(lambda: api.read("findings")["items"])
    assert api.post(f"findings/{finding}/challenge", json=WHY).status_code == 202
    (challenged,) = eventually(lambda: api.read("findings", status="challenged")["items"])
    assert (challenged["correct"], challenged["challenge"]) == (None, WHY["reason"])
    evaluate(api, MISTAKE.replace("utcnow()", "now(UTC)"))
    api.read("recurrence")  # it waits until that is applied
    assert '"basis":"obeyed"' in cli.ok("export").stdout
    assert api.read(f"rules/{rule}/report")["true_findings"] == 0
    judged = api.post(f"findings/{finding}/judge", json={"correct": False}).json()
    assert (judged["correct"], judged["basis"]) == (False, "person")
    assert api.read("findings", status="challenged")["total"] == 0
    assert api.read("report")["items"][0]["false_positive_rate"] == 1


def test_a_rule_is_regraded_and_retired_on_the_record(api: Api) -> None:
    rule = api.learn()
    assert api.post(f"rules/{rule}/promote", json={}).status_code == 422
    assert api.post("rules/ffff/promote", json=WHY).status_code == 404
    assert api.post(f"rules/{rule}/promote", json=WHY).json()["maturity_level"] == "stable"
    assert evaluate(api, MISTAKE)["overall_verdict"] == "DENY"
    assert api.post(f"rules/{rule}/retire", json=WHY).json()["retired_at"]
    assert evaluate(api, MISTAKE)["overall_verdict"] == "ALLOW"
    assert api.post(f"rules/{rule}/demote", json=WHY).status_code == 409
    actions = [entry["action"] for entry in api.read("audit", rule_id=rule)["items"]]
    assert actions == ["rule.demote", "rule.retire", "rule.promote", "proposal.approve"]
    assert api.post("rules/graduate").json() == {"items": [], "total": 0}
    assert api.read("recurrence")["faults"] == ["no rule is in force, so nothing was looked for"]


def test_asking_for_a_conversations_rules_counts_one_delivery(api: Api) -> None:
    rule = api.learn()
    for conversation in ("one", "one", "two", None):
        api.post("evaluate/applicable-rules", json={"conversation": conversation})
    api.read("recurrence")
    assert api.read(f"rules/{rule}/report")["deliveries"] == 2


def test_only_a_maintainer_judges_or_regrades(alone: Cli) -> None:
    tokens = [bearer(alone, role, role, "default") for role in ("producer", "reader")]
    paths = [f"rules/1/{verb}" for verb in ("promote", "demote", "edit", "retire", "restore")]
    with in_thread(alone.home) as api:
        codes = {
            api.post(path, json=WHY | {"correct": True, "changes": {}}, headers=token).status_code
            for path in (*paths, "rules/graduate", "findings/1/judge")
            for token in tokens
        }
    assert codes == {403}


def test_a_change_is_previewed_and_a_stale_one_is_answered_with_what_changed(api: Api) -> None:
    seen = api.proposal()
    path, words = f"feedback/proposals/{seen['id']}", {"changes": {"statement": "Mine."}}
    edited = api.post(f"{path}/edit", json=words | {"digest": seen["digest"]}).json()
    for verb in ("edit", "dismiss"):
        body = {"changes": {"statement": "Theirs."}, "digest": seen["digest"]}
        answer = api.post(f"{path}/{verb}", json=body)
        assert (answer.status_code, answer.json()["preview"]["statement"]) == (428, "Mine.")
    kept = api.delete(f"feedback/corrections/{seen['evidence_correction_ids'][0]}")
    assert (kept.status_code, "edited proposal" in kept.json()["detail"]) == (409, True)

    path = f"rules/{api.approve(edited).json()['rule_id']}"
    stale = WHY | {"digest": api.read(path)["digest"]}
    emptying = stale | {"changes": {"check": {"kind": "guidance"}}}
    held = api.post(f"{path}/edit", json=emptying)
    assert (held.status_code, api.read(path)["check"]["kind"]) == (428, "code")
    approval = emptying | {"digest": held.json()["preview"]["digest"]}
    assert [api.post(f"{path}/edit", json=approval).status_code for _ in "12"] == [200, 200]
    for verb in ("promote", "retire", "edit"):
        answer = api.post(f"{path}/{verb}", json=stale | {"changes": {"severity": "LOW"}})
        (change,) = answer.json()["changes"]
        assert (answer.status_code, change["differences"][0]["new"]) == (428, "kind: guidance")
    mistyped = api.post(f"{path}/retire", json=WHY | {"digest": "typo"})
    assert (mistyped.status_code, "digest is not" in mistyped.json()["detail"]) == (428, True)
    preview = api.post(f"{path}/restore", json=WHY | {"version": 1}).json()["preview"]
    assert preview["backtest"]["caught"] == 3
    api.post(f"{path}/restore", json=WHY | {"version": 1, "digest": preview["digest"]})
    versions = [one for one in api.read(f"{path}/history")["items"] if one["version"]]
    assert [one["content"]["check"]["kind"] for one in versions] == ["code", "guidance", "code"]


def test_an_event_cannot_give_a_proven_rule_a_useless_check(api: Api) -> None:
    rule = api.learn()
    api.post(f"rules/{rule}/promote", json=WHY | {"to": "proven"})
    useless = {"kind": "code", "rules": [{"language": "python", "rule": {"pattern": "nil()"}}]}
    for id_, check in (("useless", useless), ("empty", {"kind": "guidance"})):
        edit = event(id_, "rule.edit", rule_id=rule, changes={"check": check}, **WHY)
        assert api.post("events", json=edit).status_code == 202
    eventually(lambda: api.read(f"rules/{rule}")["check"]["kind"] == "guidance")
    now = api.read(f"rules/{rule}")
    assert (now["revision"], now["maturity_level"]) == (2, "experimental")
