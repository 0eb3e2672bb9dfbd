import re
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from rulewheel.events.envelope import Topic
from rulewheel_projections.sql.schema import metadata
from tests.support.cli import Cli
from tests.support.cluster import cluster, eventually, graph_settings, search_settings
from tests.support.model_server import ModelServer
from tests.support.samples import MISTAKE, mixed, timeout, utcnows

SCRIPT = Path(__file__).parents[3] / "scripts" / "replay_topics.py"


def live_a_little(cli):
    cli.learn(utcnows())
    cli.ingest(mixed())
    cli.ok("proposals", "dismiss", cli.items("proposals")[0]["id"])
    cli.write({"new.py": MISTAKE})
    cli.ok("check", "new.py")


@pytest.mark.long
def test_a_wiped_postgres_comes_back_from_the_topics_with_no_model_call(tmp_path):
    personal = Cli(tmp_path / "personal-home", tmp_path / "personal")
    live_a_little(personal)
    with ModelServer() as server:
        server.suggest(statement="Worded by the model.")
        models = {"model": "openai:scripted", "embedder": "openai:scripted"}
        models |= {"model_url": server.url(), "embedder_url": server.url()}
        models |= {"graph_refresh": 3600}  # a round of figures embeds the rules, by the clock
        with cluster(tmp_path, **models, **search_settings(), **graph_settings()) as team:
            own, imported = team.cli.using(project="own"), team.cli.using(project="imported")
            live_a_little(own)
            imported.ok("import", "journal", "-", stdin=personal.ok("export").stdout)
            imported.ok("drain")
            digests = own.digest(), imported.digest()
            team.await_publishing()
            calls = len(server.requests)

            # The worker stays up throughout.
            team.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
            rehearsal = own.ok("rebuild", "--from-topics", "--dry-run").stdout
            assert re.findall(r"Project (\w+) would gain \d+ steps", rehearsal) == [
                "imported",
                "own",
            ]
            too_late = own.run("rebuild", "--from-topics", "--since", datetime.now(UTC).isoformat())
            assert (too_late.code, "give an earlier one" in too_late.stderr) == (1, True)
            own.ok("rebuild", "state", "--from-topics", "--project", "own")
            assert (own.digest(), imported.items("rules")) == (digests[0], [])
            subprocess.run(
                [sys.executable, SCRIPT], env=own.environment, cwd=own.folder, check=True
            )

            assert (own.digest(), imported.digest()) == digests
            assert own.only("rules")["statement"] == "Worded by the model."
            assert len(server.requests) == calls > 0
            assert own.run("reconcile", "--check").code == 0


def test_workers_wait_for_a_restore_and_then_take_up_what_was_left_undecided(tmp_path):
    with cluster(tmp_path) as team:
        team.cli.ingest(utcnows())
        team.await_publishing()
        team.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")

        team.cli.ingest(map(timeout, range(3)), "--no-wait")
        eventually(lambda: any("--from-topics" in line.get("cause", "") for line in team.logs()))
        assert team.cli.items("corrections") == []

        team.cli.ok("rebuild", "--from-topics")
        team.cli.ok("drain")
        digest = team.cli.digest()

        assert [proposal["cluster_size"] for proposal in team.cli.items("proposals")] == [3, 3]
        assert team.cli.items("dead-letters") == []
        assert "Restored 0 steps" in team.cli.ok("rebuild", "--from-topics").stdout
        assert team.cli.digest() == digest


def test_drift_in_the_state_is_named_and_left_alone_until_it_is_mended(team, cli, project):
    rule_id = cli.learn(utcnows())
    digest = cli.digest()
    team.sql(f"DELETE FROM rules WHERE project = '{project}'")
    team.sql(f"UPDATE corrections SET author = 'x' WHERE project = '{project}' AND id = 'utcnow-0'")
    team.sql(f"INSERT INTO findings VALUES ('{project}', 'r', 'f', now(), NULL, 'a.py', 1)")
    for note in cli.home.rglob("*.step"):  # so that the hooks' copy of the rules is written again
        note.unlink()
    damaged = cli.digest()

    checked = cli.run("reconcile", "--check", "--json")

    assert checked.code == 1
    assert {(d["fault"], d["kind"], d["id"]) for d in checked.json["items"]} == {
        ("missing", "rules", rule_id),
        ("stale", "corrections", "utcnow-0"),
        ("extra", "findings", "r/f"),
    }
    assert cli.digest() == damaged
    cli.ok("reconcile")
    assert cli.digest() == digest


def test_workers_wait_while_postgres_is_an_old_backup(tmp_path):
    tables = list(metadata.tables)

    def restore():
        copies = (f"DELETE FROM {name}; INSERT INTO {name} TABLE old_{name}" for name in tables)
        team.sql("; ".join(copies))

    def refusals():
        return sum("--from-topics" in line.get("cause", "") for line in team.logs())

    with cluster(tmp_path, project="shop") as team:
        team.cli.ingest(utcnows())
        team.sql("; ".join(f"CREATE TABLE old_{name} AS TABLE {name}" for name in tables))
        rule_id = team.cli.approve(team.cli.only("proposals")["id"])
        team.cli.ingest([timeout(0)])
        team.await_publishing()

        restore()  # under a worker that keeps running
        team.cli.ingest(map(timeout, (1, 2)), "--no-wait")
        eventually(refusals)
        newcomer = team.cli.run("import", "journal", "-", stdin=team.cli.ok("export").stdout)
        assert (newcomer.code, "--from-topics" in newcomer.stderr) == (1, True)
        assert (len(team.cli.items("corrections")), team.cli.items("rules")) == (3, [])

        team.cli.ok("rebuild", "--from-topics", "--project", "shop")
        assert "--from-topics" in team.cli.run("reconcile", "--check").stderr
        team.cli.ok("rebuild", "--from-topics")
        team.cli.ok("drain")

        assert team.cli.only("rules")["id"] == rule_id
        assert team.cli.only("proposals")["cluster_size"] == 3


def test_a_database_that_has_lost_its_topics_goes_on_with_new_ones(tmp_path):
    with cluster(tmp_path) as old:
        old.cli.ingest(utcnows())
        old.stop_workers()
        with cluster(tmp_path, database_url=old.database_url) as new:
            eventually(lambda: old.sql("SELECT count(*) FROM offsets") == [(0,)])

            new.cli.ingest(map(timeout, range(3)))

            assert [one["cluster_size"] for one in new.cli.items("proposals")] == [3, 3]


def test_topics_that_are_made_again_under_their_names_are_filled_and_lose_no_input(tmp_path):
    with cluster(tmp_path) as team:
        team.cli.ingest(utcnows())
        eventually(lambda: team.sql("SELECT 1 FROM purges"))
        team.await_publishing()
        team.stop_workers()
        team.delete_topics()
        team.cli.ok("topics", "create")
        team.cli.ingest([timeout(0)], "--no-wait")
        team.sql("UPDATE purges SET due_at = '2020-01-01'")

        team.start_worker("--role", "outbox")

        eventually(lambda: team.sql("SELECT 1 FROM purges WHERE due_at > now()"))
        assert team.topics_holding("timeout-0") == {Topic.CORRECTIONS}
        assert team.topics_holding("utcnow-0") == {Topic.DECISIONS}
