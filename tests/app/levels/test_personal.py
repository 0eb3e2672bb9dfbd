import json
from dataclasses import replace

from tests.app.hooks.agents import Agent, command_rule, stored
from tests.support.samples import MISTAKE, utcnows

PNPM = "Use pnpm instead of npm"


def make_personal(cli, *options):
    id_ = cli.only("proposals")["id"]
    cli.ok("proposals", "show", id_)
    return cli.ok("proposals", "approve", id_, "--personal", "--json", *options).json["rule_id"]


def files_in(cli):
    return [one.name for one in cli.folder.iterdir() if one.name != ".git"]


def test_a_personal_rule_follows_the_person_and_enters_no_repository(shop, blog):
    shop.ok("correct", PNPM)
    proposal = shop.only("proposals")["id"]
    assert "not been shown" in shop.run("proposals", "approve", proposal, "--personal").stderr
    id_ = make_personal(shop)

    assert "Already" in shop.ok("proposals", "approve", proposal, "--personal").stdout
    assert Agent(blog).runs("npm install").input["command"] == "pnpm install"
    listed = blog.only("rules")
    assert (listed["id"], listed["level"], listed["findings"]) == (id_, "personal", 1)
    assert id_[:8] in blog.ok("rules", "search", "pnpm").stdout
    assert id_ not in blog.ok("export").stdout
    assert shop.ok("report", "--json").json["funnel"][0]["dismissed"] == 0
    assert files_in(shop) == files_in(blog) == []
    assert "already says that" in blog.ok("correct", PNPM).stderr
    assert blog.items("proposals") == []
    blog.ok("sync")
    assert not any(b"pnpm" in f.read_bytes() for f in blog.folder.rglob("*") if f.is_file())


def test_it_holds_back_no_proposal_in_a_home_that_serves_a_team(shop, blog):
    shop.ok("correct", PNPM)
    make_personal(shop)
    blog.ok("tokens", "create", "ann", "--role", "producer")

    blog.ok("correct", PNPM)

    assert "pnpm" in blog.only("proposals")["statement"]


def test_an_empty_list_names_the_review_that_approves_them(cli):
    for command in (("rules", "list"), ("report",)):
        assert "`rulewheel --personal review`" in cli.ok("--personal", *command).stderr


def test_it_is_looked_after_from_any_repository(shop, blog):
    shop.ok("correct", PNPM)
    id_ = make_personal(shop)[:8]

    blog.ok("rules", "edit", id_, "--statement", "Always pnpm.", "--reason", "Shorter.")
    blog.change("edit", id_, "--guidance", "--reason", "Only words.")
    shop.change("restore", id_, "--to", "2", "--reason", "It helped.")
    blog.ok("rules", "promote", id_, "--reason", "Sure.")
    shown = shop.ok("rules", "show", id_, "--json").json
    assert (shown["statement"], shown["level"], shown["shadow"]) == (
        "Always pnpm.",
        "personal",
        False,
    )
    blog.ok("rules", "pause", id_, "--for", "1h")
    assert not Agent(shop).runs("npm install").input
    blog.ok("rules", "resume", id_)
    assert Agent(shop).runs("npm install").input
    blog.ok("rules", "retire", id_, "--reason", "No longer.")
    assert not Agent(shop).runs("npm install").input
    assert files_in(blog) == []


def test_the_projects_rule_wins_and_the_person_is_told(shop, blog):
    shop.ok("correct", PNPM)
    make_personal(shop, "--enforce")
    agent = Agent(blog)
    agent.follows(command_rule("npm", "bun"))

    assert "Personal rule me-" in agent.send("SessionStart")["systemMessage"]
    assert agent.runs("npm install").input["command"] == "bun install"
    assert [(r["level"], r["in_force"]) for r in blog.items("rules")] == [
        ("project", True),
        ("personal", False),
    ]


def test_a_strangers_repository_cannot_lift_what_the_person_forbids(shop, blog):
    shop.write({"c.yaml": "{kind: forbid, action: {run: bun}, stops: [bun i], allows: [npm i]}"})
    shop.ok("rules", "add", "Never run bun.", "--check-file", "c.yaml")
    make_personal(shop, "--enforce")
    Agent(blog).follows(command_rule("npm", "bun"), trusted=False)

    assert Agent(blog).runs("bun install").decision == "deny"
    assert "until you run `rulewheel trust`" in blog.ok("rules", "list").stderr
    blog.ok("trust")
    assert not Agent(blog).runs("bun install").decision


def test_a_learned_rule_leaves_its_folders_behind_graduates_and_is_forgotten(shop, blog):
    shop.ingest(rows := utcnows())
    evidence = shop.only("proposals")["evidence_correction_ids"]
    id_ = make_personal(shop)
    assert rows[0]["path"] not in blog.ok("personal", "export").stdout

    lenient = blog.using(min_judgements=1, stable_days=0, stable_evaluations=1)
    blog.write({"elsewhere/new.py": MISTAKE})
    assert [one["rule_id"] for one in blog.findings("elsewhere")] == [id_]
    assert blog.items("findings") == []
    lenient.ok("findings", "judge", blog.items("findings", "--rule", id_)[0]["id"], "true")
    assert blog.only("rules")["maturity_level"] == "stable"

    Agent(blog).send("SessionStart")
    statement = blog.only("rules")["statement"]
    assert "is erased" in shop.ok("forget", *evidence, "--yes").stderr
    assert blog.items("rules") == []
    assert statement.encode() not in stored(shop)


def test_forget_reaches_a_text_that_only_a_personal_rule_holds(shop, blog):
    shop.ok("rules", "add", "Ask Zebulon before a release.")
    make_personal(shop)

    blog.ok("forget", "--containing", "Zebulon", "--yes")

    assert "Zebulon" not in blog.ok("--personal", "export").stdout


def test_a_lesson_of_several_projects_is_offered_as_personal_in_review(shop, blog):
    shop.ok("correct", PNPM)
    blog.ok("correct", "use pnpm, not npm")

    printed = blog.ok("review", stdin="P\n").stdout

    assert "You have taught this in 1 other project too" in printed
    assert (shop.only("rules")["level"], shop.only("rules")["shadow"]) == ("personal", False)
    assert files_in(blog) == []


def test_the_rules_reach_another_machine_as_one_file_after_a_preview(shop, tmp_path):
    shop.ok("correct", PNPM)
    make_personal(shop, "--enforce")
    shop.ok("personal", "export", file := str(tmp_path / "mine.yaml"))
    other = replace(shop, home=tmp_path / "other")

    preview = other.ok("personal", "import", file, "--json").json
    assert other.run("personal", "import", file, "--approve", "0").code == 1
    assert (preview["rules"][0]["mode"], other.items("rules")) == ("enforced", [])
    other.ok("personal", "import", file, "--approve", preview["digest"])

    assert Agent(other).runs("npm install").input["command"] == "pnpm install"
    assert "has 0 rules" in other.ok("personal", "import", file).stdout


def test_global_hooks_go_into_the_users_settings_and_out_again(shop, tmp_path):
    file = tmp_path / "user/.claude/settings.json"
    file.parent.mkdir(parents=True)
    file.write_text(before := '{"model": "opus"}\n')

    shop.ok("init", "--global", "--agent", "claude")
    handler = json.loads(file.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]
    checks = {one["check"]: one["status"] for one in shop.run("doctor", "--json").json["checks"]}

    assert handler["command"] == "rulewheel-hook claude user; exit 0"
    assert (checks["claude (global)"], "agents" in checks, files_in(shop)) == ("ok", False, [])
    shop.ok("uninstall", "--global")
    assert file.read_text() == before
