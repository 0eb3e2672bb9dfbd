"""Evidence is private, and a rule is public."""

import json

import pytest

from tests.app.hooks.agents import Agent, rule, stored
from tests.app.mcp.client import over_stdio
from tests.support.model_server import ModelServer
from tests.support.repository import Repository
from tests.support.samples import change

PASSWORD = "Xk9mP2" + "qL7vB4"
LOOKUP = 'os.environ["SMTP_PASSWORD"]'


def corrections(wrong, right):
    return [change("mail", number, wrong, right) for number in range(3)]


def committed(cli):
    files = (file for file in cli.folder.rglob("*") if file.is_file() and ".git" not in file.parts)
    return "\n".join(file.read_text() for file in files)


@pytest.mark.parametrize(
    ("line", "secret", "lookup"),
    [
        ('smtp.login("bot", {})', PASSWORD, LOOKUP),
        ('mailer.open("bot", {})', "swordfish", LOOKUP),
        ("mailer.open({})", "swordfish", "settings.smtp_password"),
        ("mailer.open({})", PASSWORD, "vault.read()"),
    ],
)
def test_a_secret_that_a_person_took_out_is_stored_nowhere(cli, line, secret, lookup):
    Repository(cli.folder)
    cli.learn(corrections(line.format(f'"{secret}"'), line.format(lookup)))
    assert secret.encode() not in stored(cli)
    assert secret not in committed(cli)
    cli.write({"new.py": line.format('"another"') + '\nprint("hello")\n'})
    assert [(one["line"], one["fixable"]) for one in cli.findings("new.py")] == [(1, False)]


def test_a_secret_that_a_person_takes_out_after_the_agent_never_reaches_the_spool(cli):
    agent = Agent(cli)
    agent.writes("a.py", 'import os\nmailer.open("swordfish")\n')
    cli.write({"a.py": f"import os\nmailer.open({LOOKUP})\n"})
    agent.hears("go on")
    assert b"swordfish" not in stored(cli)
    assert len(cli.items("corrections")) == 1


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("mail.yaml", "login: hunter2x\n", "login: ${SMTP_PASSWORD}\n"),
        (".env", "SMTP=hunter2x\nPORT=25\n", "SMTP=hunter2x\nPORT=587\n"),
        ("a.js", "send('hunter2x');\n", "send(process.env.SMTP);\n"),
    ],
)
def test_a_secret_is_known_by_its_correction_in_any_kind_of_file(cli, path, before, after):
    cli.ingest([{"path": path, "before": before, "after": after}])
    assert b"hunter2x" not in stored(cli)


def test_no_file_agent_or_model_gets_a_literal_that_the_check_does_not_need(cli):
    Repository(cli.folder)
    line = 'requests.get("https://initech.example/v1", params=[48151623]{})  # ask Lumbergh'
    with ModelServer() as server:
        server.suggest(statement="Pass a timeout.")
        models = {"model": "openai:m", "embedder": "openai:m"}
        cli = cli.using(**models, model_url=server.url(), embedder_url=server.url())
        cli.learn(corrections(line.format(""), line.format(', cert="ca.pem"')))
    with over_stdio(cli) as agent:
        told = str(agent.call("get_rules_for_context"))
    for public in (committed(cli), told, str(server.requests)):
        assert "requests.get" in public
        assert [word for word in ("initech", "48151623", "Lumbergh") if word in public] == []
    assert 'cert="ca.pem"' in committed(cli)


def test_a_rule_with_no_check_quotes_no_literal(cli):
    rows = [
        change("text", number, f'{callee}("Dear Initech {number}")', f"{callee}(GREETING)")
        for number, callee in enumerate(["mail.send", "notify", "Banner"])
    ]
    cli.ingest(rows)
    proposal = cli.only("proposals")
    assert proposal["check"]["kind"] == "guidance"
    assert "Initech" not in json.dumps(proposal)
    assert "GREETING" in proposal["statement"]


def test_the_preview_shows_the_examples_that_are_committed(cli):
    Repository(cli.folder)
    cli.ingest(corrections('open("/srv/NOUN.txt")', 'open("/srv/NOUN.txt", encoding="utf-8")'))
    id_ = cli.only("proposals")["id"]
    rule_section = cli.ok("proposals", "show", id_).stdout.partition("3. Proposed rule")[2]
    cli.approve(id_)
    (bundled,) = cli.bundle()["rules"]
    assert bundled["examples"][0]["right"] == 'open("...", encoding="utf-8")'
    assert [
        text for one in bundled["examples"] for text in one.values() if text not in rule_section
    ] == []


@pytest.mark.parametrize(
    ("template", "shown"), [("- ${slug}", False), ("- ${prompt_preview}", True)]
)
def test_a_prompt_is_committed_only_where_a_template_asks_for_it(cli, template, shown):
    Repository(cli.folder)
    destination = {"name": "db", "path": "db.md", "keywords": ["initech"], "template": template}
    cli.write({"rulewheel.yaml": json.dumps({"destinations": [destination]})})
    cli.ok("trust")
    cli.ok("correct", "Initech is about to go bust. Always use pnpm instead of npm.")
    id_ = cli.only("proposals")["id"]
    destination = cli.ok("proposals", "show", id_, "--json").json["destination"]
    cli.approve(id_)
    assert ("go bust" in committed(cli), "go bust" in str(destination)) == (shown, shown)
    assert (cli.folder / "db.md").exists()


def test_doctor_names_a_rule_that_committed_a_secret_and_then_its_commit(cli):
    repository, agent = Repository(cli.folder), Agent(cli)
    example = {"path": "a.py", "wrong": 'mail("swordfish")', "right": f"mail({LOOKUP})"}
    agent.follows(rule("leaky", {"kind": "guidance"}, examples=[example]))

    def secrets():
        report = cli.run("doctor", "--json")
        assert "swordfish" not in report.stdout
        return [one for one in report.json["checks"] if one["check"] == "secrets"]

    (found,) = secrets()
    assert (found["status"], "leaky" in found["detail"]) == ("problem", True)
    assert "Change the secret" in found["cure"]
    repository.git("add", "--all")
    commit = repository.commit({})
    agent.follows()
    (found,) = secrets()
    assert (found["status"], commit[:7] in found["detail"]) == ("warning", True)


def test_a_string_that_became_a_constant_of_its_name_is_no_secret(cli):
    cli.ingest(corrections('row["colour"]', "row[COLOUR_KEY]"))
    assert "REDACTED" not in cli.ok("export").stdout


@pytest.mark.parametrize("place", ["NEO4J_AUTH=neo4j/{}", "rabbitmqctl add_user bob {}"])
def test_a_password_after_its_user_is_stored_nowhere(cli, place):
    cli.ingest([{"text": place.format("swordfish")}])
    assert b"swordfish" not in stored(cli)
