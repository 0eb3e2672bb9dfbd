"""A secret goes in by each door, and then every byte that Rulewheel wrote is searched."""

import json
import logging
from pathlib import Path

import pytest
import structlog

from rulewheel_app.json_logs import log_as_json
from tests.app.hooks.agents import Agent, command_rule, stored, utcnow_rule
from tests.app.http.api import event, in_thread
from tests.app.mcp.client import over_stdio
from tests.app.sources.files.test_files import WRITERS
from tests.app.sources.transcripts.chats import Claude, Codex
from tests.library.text.test_redaction import BEGIN, END, NOISE
from tests.support.cli import Cli
from tests.support.repository import Repository
from tests.support.samples import MISTAKE, utcnows

SECRET = NOISE[:18]
ASSIGNED = f'password = "{SECRET}"'
SAID = f"No, don't use npm, use pnpm. Log in with {ASSIGNED}"
CODE = f"{MISTAKE}{ASSIGNED}\n"
DIFF = "--- a/a.py\n+++ b/a.py\n@@ -0,0 +1,4 @@\n" + "".join(f"+{x}\n" for x in CODE.splitlines())
REMOTE = f"https://ci:{SECRET}@git.example/shop"
CHANGE = {"path": "a.py", "before": CODE, "after": CODE.replace("utcnow", "now")}


def assert_redacted(cli: Cli, at_least: int) -> None:
    assert SECRET.encode() not in stored(cli)  # the spool too, before it is drained
    cli.ok("drain")
    journal = cli.ok("export").stdout + cli.ok("dead-letters", "list", "--json").stdout
    assert SECRET.encode() not in stored(cli)
    assert journal.count("REDACTED") >= at_least


@pytest.mark.parametrize("write", WRITERS)
def test_a_bad_row_keeps_no_value_that_only_a_whole_row_shows_to_be_secret(cli: Cli, write) -> None:
    changes = [
        (".env", "FOO=my swordfish", "A=2"),
        ("a.py", 'mail(host, "swordfish")', 'mail(host, os.environ["SMTP"])'),
        ("a.js", "mail('swordfish')", "mail(process.env.SMTP)"),
        ("a.yaml", "smtp: swordfish", "smtp: ${{ secrets.SMTP }}"),
    ]
    rows = [
        {"path": path, "before": before, "after": after, "occurred_at": when}
        for when in ("no date", "2999-01-01")
        for path, before, after in changes
    ]

    assert cli.run("ingest", "-", stdin=write(rows)).code == 1

    letters = cli.items("dead-letters")
    assert (len(letters), b"swordfish" in stored(cli)) == (len(rows), False)
    assert sum("a.js" in letter["excerpt"] for letter in letters) == 2


@pytest.mark.parametrize("write", WRITERS)
def test_ingest_keeps_no_secret_of_a_good_row_or_a_bad_one(cli: Cli, write) -> None:
    coloured = f"\x1b[32m+\x1b[m\x1b[32mghp_{NOISE}\x1b[m\n"
    good = [
        CHANGE | {"repo": REMOTE, "reacted_to": ASSIGNED},
        {"original_diff": coloured, "corrected_diff": "+token()\n"},
        {"original": f"tool --password {SECRET}", "corrected": "tool"},
    ]
    texts = [ASSIGNED, f"set -e\nmysql -u root -p{SECRET}", json.dumps({"api_key": SECRET})]
    bad = [{"text": text, "occurred_at": "soon"} for text in texts]

    result = cli.run("ingest", "-", "--json", stdin=write(good + bad))

    assert (result.json["added"], result.json["set_aside"]) == (3, 3)
    assert SECRET not in result.stderr
    assert_redacted(cli, 9)


def test_what_a_person_types_in_a_command_keeps_no_secret(cli: Cli) -> None:
    rule = cli.learn(utcnows())
    cli.write({"app/a.py": CODE})
    cli.ok("check", "app")
    cli.ok("drain")
    cli.ok("findings", "judge", cli.only("findings")["id"], "false", "--reason", ASSIGNED)
    cli.ok("rules", "retire", rule, "--reason", ASSIGNED)
    cli.ok("correct", SAID, "--last-command", f"npm login --password {SECRET}")
    cli.ok("record", "tool-failure", "Bash", "--call", f"git clone {REMOTE}")
    cli.ok("rules", "add", f"Never write {ASSIGNED}", "--rationale", ASSIGNED)
    cli.ok("proposals", "dismiss", cli.items("proposals")[0]["id"], "--reason", ASSIGNED)
    assert_redacted(cli, 9)


def test_a_check_keeps_no_part_of_a_key_beside_what_it_saw(
    cli: Cli, repository: Repository
) -> None:
    cli.learn(utcnows())
    key = f'KEY = """{BEGIN}\n' + f"{NOISE}{NOISE[:24]}\n" * 30 + f'{END}"""\n'
    repository.commit({"app/a.py": key})
    cli.write({"app/a.py": f"{key}stamp = datetime.utcnow()\n"})
    assert len(cli.findings("--diff")) == 1
    assert_redacted(cli, 2)


def test_the_api_and_the_console_keep_no_secret(cli: Cli) -> None:
    cli = cli.using(project="default")
    rule = cli.learn(utcnows())
    cut = f"+++ b/a.py\n@@ -9,3 +9,4 @@\n {NOISE}\n {END}\n+x = 1\n"
    with in_thread(cli.home) as api:
        for path, body in [
            ("feedback/corrections", CHANGE | {"repository": REMOTE}),
            ("evaluate", {"diff": DIFF.replace("a.py", "app/a.py"), "repository": REMOTE}),
            ("evaluate", {"diff": cut}),
            ("evaluate", {"files": [{"path": "app/b.py", "content": CODE}]}),
            ("events", event("e1", "tool.failed", tool="Bash", call=ASSIGNED)),
            (f"rules/{rule}/retire", {"reason": ASSIGNED}),
        ]:
            assert api.post(path, json=body).is_success
        assert api.post("/feedback", data={"text": SAID}).status_code == 303
        assert api.post(f"/rules/{rule}/restore", data={"reason": ASSIGNED}).status_code == 303
    assert_redacted(cli, 12)


def test_the_mcp_server_keeps_no_secret(cli: Cli) -> None:
    cli.learn(utcnows())
    with over_stdio(cli) as agent:
        agent.call("report_correction", text=SAID, reacted_to=ASSIGNED)
        agent.call("evaluate_compliance", files=[{"path": "app/a.py", "content": CODE}])
        agent.call("create_proposal", statement="Log in.", examples=[{"wrong": CODE, "right": "a"}])
    assert_redacted(cli, 4)


def test_the_hook_keeps_no_secret(cli: Cli) -> None:
    agent = Agent(cli)
    agent.follows(command_rule(), utcnow_rule())
    agent.hears("Add a login.")
    agent.runs(f"npm login --password {SECRET}")
    agent.tries("Bash", command=f"git clone {REMOTE}")
    agent.send("PostToolUseFailure", **agent.call, error=f"cannot reach {REMOTE}")
    agent.writes("a.py", CODE)
    agent.stops(f"I set {ASSIGNED}")
    cli.write({"a.py": CHANGE["after"]})
    agent.hears(SAID)
    assert_redacted(cli, 5)


def test_a_transcript_leaves_no_secret(cli: Cli, tmp_path: Path) -> None:
    command = f"npm login --password {SECRET}"
    chats = [
        Claude(cli.folder).user("Log in.").calls("Bash", command=command).says(CODE).user(SAID),
        Codex(cli.folder).user("Log in.").calls("shell", command=command).user(SAID),
    ]
    files = [str(chat.write(tmp_path / f"{chat.id}.jsonl")) for chat in chats]
    cli.ok("import", "transcripts", *files)
    assert_redacted(cli, 6)


def test_a_log_keeps_no_secret_of_a_failure(capsys, monkeypatch: pytest.MonkeyPatch) -> None:
    before = structlog.get_config()
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging, "captureWarnings", lambda _: None)
    log_as_json()
    try:
        structlog.get_logger().error("failed", exc_info=KeyError(CODE))
        logging.getLogger("library").warning("cannot reach %s", REMOTE)
    finally:
        structlog.configure(**before)
    logged = capsys.readouterr().err
    assert SECRET not in logged
    assert logged.count("REDACTED") == 2
