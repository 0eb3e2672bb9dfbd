import json
from collections import Counter

from prometheus_client.parser import text_string_to_metric_families

from rulewheel import Client
from tests.app.http.api import bearer, event, in_process
from tests.library.meta.steps import configure, guidance, past, step, verdicts
from tests.support.cluster import cluster, eventually
from tests.support.samples import day

COUNTER = "rulewheel_meta_rule_evaluations_total"


def test_the_api_takes_activity_runs_steps_and_counts_a_commands_too(cli, tmp_path):
    cli = cli.using(at=day(0))
    named = {"name": 'trop "cher" é', "metric": "spend", "comparator": "gt", "threshold": 1}
    configure(cli, "high_fail_rate", named)
    with in_process(cli, tmp_path / "log") as api:
        outcomes = enumerate(["failed"] * 6 + ["succeeded"] * 4)
        api.post("events", json=[event(str(n), "task.finished", outcome=o) for n, o in outcomes])
        ran = api.post("meta/run").json()
        assert verdicts(ran)["high_fail_rate"]["details"]["ratio"] == 0.6
        configure(cli, "high_fail_rate", "idle_rule")
        step(cli)
        page = api.read("meta/steps", page=2, page_size=1)
        assert (page["items"], page["total"]) == ([ran], 2)
        assert api.read("meta/rules")["items"][0]["name"] == "high_fail_rate"
        families = text_string_to_metric_families(api.get("/metrics").text)
        samples = [one for family in families for one in family.samples if one.name == COUNTER]
        counts = {(one.labels["rule"], one.labels["severity"]): one.value for one in samples}
        assert len(counts) == 2 * 4
        assert +Counter(counts) == {("high_fail_rate", "fail"): 2, (named["name"], "skip"): 1}
        assert api.post("meta/run", headers=bearer(cli, "ci", "reader")).status_code == 403


def test_a_worker_in_a_cluster_steps_on_what_a_client_sends(tmp_path):
    schedule = json.dumps({"enabled": True, "every_minutes": 0.01})
    with cluster(tmp_path, meta_loop=schedule, project="shop") as running:
        cli = running.cli
        rule_id = guidance(cli)
        with Client(running.broker, "shop") as client:
            client.record_delivery([rule_id], conversation="c")
            client.record_spend(2, budget=1, id="run-1")
            for number in (1, 1, 2):
                client.record_task("failed", id=f"run-{number}")
                client.record_tool_failure("Bash", id=f"call-{number}")

        def all_seen():
            found = {name: one["details"] for name, one in verdicts(past(cli)["items"][0]).items()}
            return (
                found["high_fail_rate"].get("total"),
                found["repeated_tool_failure"].get("most"),
                found["budget_drift"].get("drift"),
                found["rule_recurrence"].get("checked"),
            ) == (2, 2, 1, 1)

        eventually(lambda: past(cli)["total"] and all_seen())
