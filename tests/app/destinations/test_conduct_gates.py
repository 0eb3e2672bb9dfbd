"""Rules on conduct in `check`, with no agent and no hook."""

import json
import time
from dataclasses import replace

import pytest

from rulewheel_app.local.pauses import Pauses
from rulewheel_app.local.place import Place
from tests.app.destinations.team import BUNDLE, Checkout

FIRST = "00000000"
GENERATED = {"kind": "forbid", "action": {"write": "gen/**"}, "instead": "Run `make gen`."}
MIGRATION = {"needs": {"write": "migrations/**"}, "when": {"write": "schema.sql"}}
MIGRATION |= {"kind": "require", "before": "finish"}
SUBJECT = {"kind": "forbid", "action": {"commit": {"subject": {"not": "^(feat|fix): "}}}}
TESTED = {"kind": "require", "before": {"run": "git push"}, "needs": {"run": "pytest"}}
FILES = {"gen/api.py": "a = 1\n", "schema.sql": "-- one\n", "src/a.py": "# TODO old\na = 1\n"}


def forbid(action, **more):
    return {"kind": "forbid", "action": action, **more}


def following(mine: Checkout, *checks, **state) -> Checkout:
    rule = {"statement": "Follow it.", "shadow": False, "blocks": True} | state
    mine.inherit(*(rule | {"check": check} for check in checks))
    mine.cli.write(FILES)
    mine.commit()
    return mine


def checked(mine: Checkout, *options: str, **variables: str):
    result = replace(mine.cli, variables=variables).run("check", "--json", *options)
    return result.code, [(f["path"], f["line"]) for f in result.json["findings"]]


def unjudged(mine: Checkout, *options: str):
    return mine.cli.run("check", "--json", *options).json["unjudged"]


@pytest.mark.parametrize(
    ("check", "bad", "place", "good"),
    [
        (GENERATED, {"gen/api.py": "a = 2\n"}, ("gen/api.py", 1), {"src/gen.py": ""}),
        (GENERATED, {"gen/api.py": None}, ("gen/api.py", 1), {"schema.sql": None}),
        (forbid({"create": "/*.md"}), {"NOTES.md": "a\n"}, ("NOTES.md", 1), {"docs/a.md": "a\n"}),
        (forbid({"stage": "*.pem"}), {"a.pem": b"\0\1"}, ("a.pem", 1), {"pem.py": "a\n"}),
        (
            forbid({"write": "src/**", "adds": "TODO"}),
            {"src/a.py": "# TODO old\na = 1\n# TODO new\n"},
            ("src/a.py", 3),
            {"src/a.py": None, "src/moved.py": FILES["src/a.py"]},
        ),
        (
            forbid({"write": "src/**", "longer_than": 3}),
            {"src/a.py": "a\n" * 4},
            ("src/a.py", 4),
            {"src/a.py": "a\n" * 3},
        ),
        (
            MIGRATION,
            {"schema.sql": "-- two\n"},
            ("schema.sql", 1),
            {"schema.sql": "-- two\n", "migrations/2.sql": "-- two\n"},
        ),
    ],
)
def test_a_change_gets_one_verdict_unstaged_staged_and_committed(mine, check, bad, place, good):
    git = following(mine, check).repository.git
    for files, verdict in ((bad, (1, [place])), (good, (0, []))):
        git("switch", "--quiet", "--force-create", "work", "main")
        mine.cli.write(files)
        assert checked(mine, "--diff") == verdict
        git("add", "--all")
        assert checked(mine, "--staged") == verdict
        mine.commit()
        assert checked(mine, "--base", "main") == verdict
        git("switch", "--quiet", "main")
        assert checked(mine, "--commits", "main..work") == verdict


def test_a_file_that_was_only_touched_is_no_change(mine):
    following(mine, GENERATED).cli.write({"gen/api.py": FILES["gen/api.py"], "b.py": ""})
    assert checked(mine, "--diff") == (0, [])


def test_files_change_together_over_the_whole_range_and_before_a_push(mine):
    repository = following(mine, MIGRATION | {"before": {"run": "git push"}}).repository
    repository.commit({"schema.sql": "-- two\n"})
    assert checked(mine, "--commits", "HEAD~..") == (1, [("schema.sql", 1)])
    repository.commit({"migrations/2.sql": "-- two\n"})
    assert checked(mine, "--commits", "HEAD~2..") == (0, [])


def test_naming_paths_narrows_the_report_and_hides_no_companion(mine):
    following(mine, MIGRATION, GENERATED)
    mine.cli.write({"schema.sql": "-- two\n", "migrations/2.sql": "a\n", "gen/api.py": ""})
    assert checked(mine, "--diff", "schema.sql") == (0, [])


def test_each_message_is_judged_but_those_that_git_words(mine):
    repository = following(mine, SUBJECT).repository
    repository.git("switch", "--quiet", "-c", "side")
    repository.commit({"b.py": "b\n"}, "feat: b")
    repository.git("revert", "--no-edit", "HEAD")
    repository.git("commit", "--allow-empty", "--fixup", "HEAD~")
    bad = repository.commit({"c.py": "c\n"}, "stuff")
    repository.git("switch", "--quiet", "-c", "work", "main")
    repository.git("merge", "--no-ff", "-m", "Bring it in", "side")
    assert checked(mine, "--commits", "main..") == (1, [(f"(commit {bad[:8]})", 1)])
    sarif = mine.cli.run("check", "--base", "main", "--format", "sarif").json
    (result,) = sarif["runs"][0]["results"]
    assert bad[:8] in result["message"]["text"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == BUNDLE


def test_a_file_that_was_committed_and_taken_out_again_is_still_in_the_range(mine):
    repository = following(mine, forbid({"stage": ".env"})).repository
    repository.commit({".env": "A=1\n"})
    repository.commit({".env": None})
    assert checked(mine, "--commits", "HEAD~2..") == (1, [(".env", 1)])
    assert checked(mine, "--commits", "HEAD~..") == (0, [])


def test_a_commits_message_is_read_from_its_file_without_gits_comments(mine, tmp_path):
    following(mine, SUBJECT).repository.stage({"b.py": "b\n"})
    file = tmp_path / "message"
    for message, verdict in (("# Say why.\nfix: b\n", (0, [])), ("b\n", (1, [("(commit)", 1)]))):
        file.write_text(message)
        assert checked(mine, "--message-file", str(file)) == verdict
    assert "message" in unjudged(mine, "--staged")[0]["reason"]


def test_a_branch_is_judged_only_where_the_work_was_done_on_it(mine):
    named, on_main = {"branch": {"not": "^feat/"}}, {"commit": {}, "on_branch": "^main$"}
    repository = following(mine, forbid(named), forbid(on_main)).repository
    repository.stage({"b.py": "b\n"})
    assert checked(mine, "--staged") == (1, [("(commit)", 1)])
    mine.commit()
    assert checked(mine, "--base", "HEAD~") == (0, [])  # it may have been merged there
    repository.git("switch", "--quiet", "-c", "stuff")
    repository.commit({"c.py": "c\n"})
    assert checked(mine, "--base", "main") == (1, [("(branch)", 1)])
    repository.git("branch", "-m", "feat/c")
    assert checked(mine, "--base", "main") == (0, [])


def test_every_format_names_the_rules_that_could_not_be_judged(mine):
    both = MIGRATION | {"needs": [MIGRATION["needs"], {"run": "make migrate"}]}
    following(mine, TESTED, both, forbid({"commit": {}})).repository.stage({"b.py": "b\n"})
    listed = [(each["rule_id"][:8], each["in_part"]) for each in unjudged(mine, "--staged")]
    assert listed == [(FIRST, False), ("00000001", True), ("00000002", False)]
    said = "Not judged, as this does not show the commands that ran"
    assert f"{said}: {FIRST}\n" in mine.cli.ok("check", "--staged").stdout
    assert said in mine.cli.ok("check", "--staged", "--format", "sarif").stdout


@pytest.mark.parametrize("shadow", [True, False])
def test_a_rule_that_no_change_can_settle_is_named_and_does_not_fail_ci(mine, shadow):
    following(mine, TESTED, shadow=shadow).repository.commit({"b.py": "b\n"})
    assert checked(mine, "--base", "HEAD~", CI="1") == (0, [])
    assert [each["rule_id"][:8] for each in unjudged(mine, "--base", "HEAD~")] == [FIRST]


def test_a_range_that_drops_a_rule_by_hand_is_still_held_to_it(mine):
    following(mine, GENERATED).inherit()
    mine.cli.write({"gen/api.py": ""})
    mine.commit()
    assert checked(mine, "--commits", "HEAD~..") == (1, [("gen/api.py", 1)])


def test_whole_files_and_an_empty_range_settle_no_conduct(mine):
    following(mine, GENERATED)
    assert "needs a change" in mine.cli.ok("check").stdout
    assert checked(mine, CI="1") == (0, [])
    assert checked(mine, "--commits", "main..", CI="1") == (1, [])
    for wrong in (["main"], ["none..main"], ["HEAD..main", "--fix"]):
        assert mine.cli.run("check", "--commits", *wrong).code == 2


@pytest.mark.parametrize(
    ("check", "state", "mark"),
    [(GENERATED, {"shadow": True}, "shadow"), (GENERATED | {"ask": True}, {}, "asks")],
)
def test_a_rule_in_shadow_or_one_that_asks_fails_nothing(mine, check, state, mark):
    following(mine, check, **state).repository.stage({"gen/api.py": ""})
    assert f"[{FIRST}, {mark}]" in mine.cli.ok("check", "--staged").stdout


def test_a_person_lets_a_generators_output_past_and_an_agent_cannot(mine):
    repository = following(mine, GENERATED).repository
    repository.stage({"gen/api.py": "a = 2\n"})
    assert f"RULEWHEEL_ALLOW={FIRST}" in mine.cli.run("check", "--staged").stderr
    assert checked(mine, "--staged", RULEWHEEL_ALLOW=FIRST, CI="1") == (0, [])
    agents = replace(mine.cli, variables={"CLAUDECODE": "1"})
    assert "only a person" in agents.run("check", "--staged", "--allow", FIRST).stderr
    commit = repository.commit({}, f"Regenerate\n\nRulewheel-Allow: {FIRST} make gen")
    assert checked(mine, "--base", "HEAD~", CI="1") == (0, [])
    assert commit[:8] in unjudged(mine, "--base", "HEAD~")[0]["reason"]


def test_a_paused_rule_is_skipped_and_named(mine):
    following(mine, GENERATED).repository.stage({"gen/api.py": ""})
    rule_id = json.loads(mine.text(BUNDLE))["rules"][0]["id"]
    pauses = Pauses(Place.around(str(mine.top), str(mine.cli.home)), time.time())
    pauses.add(rule_id, time.time() + 3600, for_a_turn=False)
    assert f"it is paused: {FIRST}" in mine.cli.ok("check", "--staged").stdout


def test_a_merge_is_not_failed_for_what_it_brings_in(mine):
    repository = following(mine, GENERATED).repository
    repository.git("branch", "work")
    repository.commit({"gen/api.py": "a = 2\n"})
    repository.git("switch", "--quiet", "work")
    repository.git("merge", "--no-ff", "--no-commit", "main")
    assert "is a merge" in mine.cli.ok("check", "--staged").stdout


def test_a_finding_is_recorded_once_however_often_it_is_seen(mine, tmp_path):
    episodes = {"stops": [{"write": "gen/a"}], "allows": [{"write": "a"}]}
    (tmp_path / "check.yaml").write_text(json.dumps(GENERATED | episodes))
    mine.add("Leave gen/ alone.", "--check-file", str(tmp_path / "check.yaml"))
    mine.commit()
    for text in ("a\n", "b\n"):
        mine.cli.write({"gen/api.py": text})
        assert "Run `make gen`." in mine.cli.findings("--diff")[0]["cure"]
    assert (mine.cli.only("rules")["findings"], mine.cli.only("findings")["path"]) == (
        1,
        "gen/api.py",
    )
