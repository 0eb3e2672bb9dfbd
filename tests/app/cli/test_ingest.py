import json
import sqlite3
from contextlib import closing

import pytest

from rulewheel.limits import MAX_EVENT_BYTES
from tests.support.cli import Cli
from tests.support.samples import Row, change, lines, mixed, preference, remark, utcnow, utcnows

TOKEN = "ghp_" + "aB3dE6gH9" * 4


def diffs(number: int) -> Row:
    head = f"--- a/job{number}.py\n+++ b/job{number}.py\n@@ -1 +1,2 @@\n import datetime\n"
    wrong, right = (f"{head}+at{number} = datetime.{call}\n" for call in ("utcnow()", "now(UTC)"))
    return {"id": f"diffs-{number}", "original_diff": wrong, "corrected_diff": right}


FORMS = {
    "files": utcnows(),
    "diffs": [diffs(number) for number in range(3)],
    "pair": [preference()],
    "text": [remark(number) for number in range(3)],
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_row_makes_a_proposal(cli: Cli, form: str) -> None:
    cli.ingest(FORMS[form])
    listed = cli.ok("proposals", "list", "--json").json
    (item,) = listed["items"]
    assert (listed["total"], item["status"]) == (1, "pending")
    assert item["statement"]
    assert set(item["evidence_correction_ids"]) == {row["id"] for row in FORMS[form]}


def test_an_array_and_a_table_are_read_from_files(cli: Cli) -> None:
    cli.write({"a.json": json.dumps(utcnows()), "b.csv": "original,corrected\nnpm,pnpm\n"})
    assert "3 corrections added" in cli.ok("ingest", "a.json").stdout
    assert "2 proposals pending" in cli.ok("ingest", "b.csv").stdout


@pytest.mark.in_a_cluster_too
def test_ingesting_twice_adds_nothing_even_without_ids(cli: Cli) -> None:
    rows = [*mixed(), *[{"text": "Keep it short."}] * 2]
    assert cli.ingest(rows).json["added"] == len(rows)
    once, tally = cli.digest(), cli.ingest(rows).json
    assert (tally["added"], tally["known"], cli.digest()) == (0, len(rows), once)


@pytest.mark.embedded_only
def test_no_wait_leaves_the_work_to_drain(cli: Cli) -> None:
    cli.ingest(utcnows(), "--no-wait")
    assert cli.ingest(utcnows(), "--no-wait").json["known"] == 3
    assert "rulewheel drain" in cli.ok("proposals", "list").stderr
    cli.ok("drain")
    assert cli.only("proposals")["cluster_size"] == 3


@pytest.mark.in_a_cluster_too
def test_bad_rows_are_set_aside_while_the_good_go_in(cli: Cli) -> None:
    cli.write({"rows.jsonl": lines(utcnows()) + '{"text": \n{"path": "a.py"}\n'})
    result = cli.run("ingest", "rows.jsonl")
    assert result.code == 1
    assert "rows.jsonl:4" in result.stderr
    assert "rows.jsonl:5" in result.stderr
    assert cli.only("proposals")["cluster_size"] == 3
    first, second = cli.items("dead-letters")
    assert cli.run("dead-letters", "retry").code == 1
    cli.ok("dead-letters", "discard", first["id"][:8])
    assert cli.items("dead-letters") == [second]


@pytest.mark.in_a_cluster_too
def test_the_same_id_with_other_content_is_refused(cli: Cli) -> None:
    cli.ingest([utcnow(0)])
    before, result = cli.digest(), cli.run("ingest", "-", stdin=lines([utcnow(1, id="utcnow-0")]))
    assert (result.code, cli.digest()) == (1, before)
    assert "already has the id utcnow-0" in result.stderr


@pytest.mark.embedded_only
def test_secrets_reach_no_disk_while_a_commit_id_stays(cli: Cli) -> None:
    commit = "3f786850e387550fdab836ed7e6dc881de23001b"
    rows = [remark(n, f"Do not paste {TOKEN} as in {commit}") for n in range(3)]
    rows += [change("key", 0, f"login('{TOKEN}')", "login(key)", reacted_to=TOKEN)]
    cli.ok("drain")
    # An open connection keeps the write-ahead log from being folded away.
    with closing(sqlite3.connect(cli.home / "rulewheel.db")) as reader:
        reader.execute("SELECT * FROM journal").fetchall()
        result = cli.run("ingest", "-", stdin=lines(rows) + f'{{"text": "{TOKEN}\n')
        cli.ok("rules", "add", f"Never use {TOKEN}")
        cli.ok("proposals", "dismiss", cli.items("proposals")[0]["id"], "--reason", TOKEN)
        stored = {file.name: file.read_bytes() for file in cli.home.rglob("*") if file.is_file()}
    assert commit.encode() in stored["rulewheel.db-wal"]
    assert TOKEN[4:].encode() not in b"".join(stored.values())
    assert TOKEN[4:].lower().encode() not in b"".join(stored.values())
    assert TOKEN not in result.stderr


@pytest.mark.in_a_cluster_too
def test_a_file_over_the_event_limit_is_trimmed_and_learned_from(cli: Cli) -> None:
    filler = "".join(f"\n\ndef step_{n}():\n    return '{'word ' * 60}'\n" for n in range(900))
    rows = [r | {side: r[side] + filler for side in ("before", "after")} for r in utcnows()]
    assert len(lines(rows[:1])) > MAX_EVENT_BYTES
    cli.ingest(rows)
    assert cli.only("proposals")["backtest"]["caught"] == 3


@pytest.mark.parametrize(
    "line",
    ["def (( NOUN = datetime.CALL", "x = " + "(" * 3000 + "datetime.CALL" + ")" * 3000],
    ids=["does not parse", "deeply nested"],
)
@pytest.mark.in_a_cluster_too
def test_awkward_code_still_counts_as_evidence(cli: Cli, line: str) -> None:
    wrong, right = line.replace("CALL", "utcnow()"), line.replace("CALL", "now(UTC)")
    result = cli.ingest(change("odd", number, wrong, right) for number in range(3))
    assert "failed" not in result.stderr
    assert cli.only("proposals")["cluster_size"] == 3
