"""A committed rule belongs to every clone, and its changes travel by git."""

import random

import pytest
from structlog.testing import capture_logs

from tests.app.destinations.team import NO_EVAL, NO_PRINT, RULES, Checkout
from tests.app.hooks.agents import Agent
from tests.app.http.api import in_thread
from tests.support.marks import long
from tests.support.samples import utcnow, utcnows

WHY = ("--reason", "The team agreed.")


def pull(checkout, other):
    other.commit()
    checkout.repository.git("pull", "--quiet", "--no-rebase", "--no-edit", str(other.top), "HEAD")


def listed(checkout):
    return {r["id"]: (r["statement"], r["maturity_level"]) for r in checkout.cli.items("rules")}


def edit_file(checkout, path, old, new):
    assert old in checkout.text(path)
    checkout.cli.write({path: checkout.text(path).replace(old, new)})


def test_a_teammates_changes_reach_the_author_whose_sync_respects_them(mine, tmp_path):
    edited, retired = mine.add(*NO_PRINT), mine.add(*NO_EVAL)
    theirs = mine.clone(tmp_path / "theirs")
    theirs.cli.ok("rules", "show", edited[:8])
    theirs.cli.ok("rules", "edit", edited[:8], "--statement", "Use the logger.", *WHY)
    theirs.cli.ok("rules", "promote", edited, *WHY)
    theirs.cli.ok("rules", "retire", retired, *WHY)

    pull(mine, theirs)

    assert mine.cli.ok("sync", "--json").json["written"] == []
    assert listed(mine) == listed(theirs) == {edited: ("Use the logger.", "stable")}
    mine.cli.ok("rules", "restore", retired, *WHY)
    pull(theirs, mine)
    assert set(listed(theirs)) == {edited, retired}
    digest = theirs.cli.digest()
    theirs.cli.ok("rebuild")
    assert theirs.cli.digest() == digest


def test_a_pause_for_everyone_holds_in_another_clone_until_it_is_ended(mine, tmp_path):
    mine.cli.ok("rules", "promote", rule := mine.add(*NO_PRINT), *WHY)
    theirs = mine.clone(tmp_path / "theirs")
    theirs.cli.ok("rules", "pause", rule, "--for", "2d", "--everyone")
    pull(mine, theirs)
    mine.cli.write({"app.py": "print(1)\n"})

    assert (
        mine.cli.run("check").code,
        "for everyone" in mine.cli.ok("rules", "show", rule).stdout,
    ) == (0, True)
    assert "deny" not in str(Agent(mine.cli).writes("new.py", "print(2)\n"))
    mine.cli.ok("rules", "resume", rule)
    assert mine.cli.run("check").code == 1


def test_an_edit_by_hand_is_a_change_and_keeps_its_comment(mine, tmp_path):
    path = f"{RULES}/{(rule := mine.add(*NO_PRINT))}.yaml"
    mine.commit()
    edit_file(mine, path, "Log, do not print.", "Never print. # as we agreed")
    edit_file(mine, path, "experimental", "stable")
    by_hand = mine.text(path)
    theirs = mine.clone(tmp_path / "theirs")

    for one in (mine, theirs):
        assert "deny" in str(Agent(one.cli).writes("new.py", "print(2)\n"))
        assert listed(one) == {rule: ("Never print.", "stable")}
        one.add(*NO_EVAL)
        assert (one.text(path), "Never print." in one.text("AGENTS.md")) == (by_hand, True)


def test_a_rule_may_be_written_by_hand_and_a_misspelt_field_is_named(mine):
    mine.add(*NO_EVAL)
    check = "check: {kind: code, rules: [{language: python, rule: {pattern: print($A)}}]}"
    mine.cli.write({f"{RULES}/no-print.yml": f"statement: Log.\n{check}\nscopes: ['*.py']\n"})
    assert "`scope` misspelt" in mine.cli.run("check").stderr
    edit_file(mine, f"{RULES}/no-print.yml", "scopes", "scope")
    for right, wrong, told in (
        ("kind: code", "kind: CODE", "Did you mean `code`?"),
        ("kind: code", "sort: code", "must have the field 'kind'"),
        ("['*.py']", "src", "must be a list"),
    ):
        edit_file(mine, f"{RULES}/no-print.yml", right, wrong)
        assert told in mine.cli.run("check").stderr
        edit_file(mine, f"{RULES}/no-print.yml", wrong, right)
    assert "1970" not in mine.cli.ok("rules", "show", "no-print").stdout
    assert mine.flagged_lines() == [1, 2]
    mine.cli.ok("rules", "promote", "no-print", *WHY)
    assert "maturity: stable" in mine.text(f"{RULES}/no-print.yml")
    mine.commit()
    mine.cli.ok("rules", "retire", "no-print", *WHY)
    mine.commit()
    mine.repository.git("revert", "--no-edit", "HEAD")
    assert listed(mine)["no-print"] == ("Log.", "stable")


@pytest.mark.parametrize(
    ("name", "standing", "cause"),
    [
        ("log.yaml", "maturity: experimantal", "maturity must be one of"),
        ("log.yaml", "maturity: stable\nseverity: lwo", "severity must be one of"),
        ("log.yaml", "maturity: stable\nscope: src/**", "scope must be a list"),
        ("log.yaml", "maturity: stable\nscoep: [src/**]", "`scope` misspelt"),
        ("log.yaml", "maturity: experimental\nmaturity: stable", "gives `maturity` twice"),
        ("me-first.yaml", "maturity: stable", "is for personal rules"),
        ("old.yml", "maturity: stable", "a second file for rule old"),
    ],
)
def test_a_slip_in_a_rules_file_is_named_and_blocks_no_agent(mine, name, standing, cause):
    mine.cli.ok("sync")
    check = "check: {kind: code, rules: [{language: python, rule: {pattern: print($A)}}]}"
    files = {"old.yaml": "retired: 1", name: f"statement: Log.\n{check}\n{standing}\n"}
    mine.cli.write({f"{RULES}/{file}": text for file, text in files.items()})

    assert "deny" not in str(Agent(mine.cli).writes("new.py", "print(2)\n"))
    assert cause in mine.cli.run("check").stderr


@pytest.mark.parametrize(("move", "maturity"), [("promote", "stable"), ("demote", "experimental")])
def test_a_move_on_one_branch_survives_an_edit_on_the_other(mine, tmp_path, move, maturity):
    rule = mine.add(*NO_PRINT)
    if move == "demote":
        mine.cli.ok("rules", "promote", rule, *WHY)
    theirs = mine.clone(tmp_path / "theirs")
    mine.cli.ok("rules", move, rule, *WHY)
    theirs.cli.ok("rules", "edit", rule, "--statement", "Use the logger.", *WHY)
    mine.commit()

    with pytest.raises(AssertionError, match=r"conflict in \.rulewheel/ast-grep/"):
        pull(mine, theirs)
    mine.cli.ok("sync", "--merge")
    mine.cli.ok("rules", "edit", rule, "--severity", "HIGH", *WHY)
    mine.commit()

    assert (listed(mine), mine.holding("<<<<<<<")) == ({rule: ("Use the logger.", maturity)}, set())
    assert mine.cli.only("rules")["severity"] == "HIGH"


def test_what_is_forgotten_leaves_a_version_that_was_just_pulled(mine, tmp_path):
    rule = mine.cli.learn(utcnows())
    theirs = mine.clone(tmp_path / "theirs")
    for words in ("Give a zone.", "Give times a zone."):
        theirs.cli.ok("rules", "edit", rule, "--statement", words, *WHY)
    pull(mine, theirs)

    mine.cli.ok("forget", "--containing", "invoice.seen", "--yes")

    assert listed(mine)[rule][0] == "Give times a zone."
    assert not mine.holding("invoice.seen")
    assert "invoice.seen" not in mine.cli.ok("export").stdout


def test_forgetting_an_example_does_not_retire_a_rule_of_another_branch(mine, tmp_path):
    mine.add(*NO_EVAL)
    theirs = mine.clone(tmp_path / "theirs")
    rule = theirs.cli.learn(utcnows())
    mine.repository.git("switch", "--create", "theirs")
    pull(mine, theirs)
    assert rule in listed(mine)
    mine.repository.git("switch", "main")

    mine.cli.ok("forget", "--containing", "invoice.seen", "--yes")

    assert "invoice.seen" not in mine.cli.ok("export").stdout
    assert not mine.holding("retired:")
    mine.repository.git("switch", "theirs")
    assert rule in listed(mine)


def test_a_server_still_evaluates_a_rule_whose_file_was_edited(mine):
    mine.cli.ok("rules", "promote", rule := mine.add(*NO_PRINT), *WHY)
    edit_file(mine, f"{RULES}/{rule}.yaml", "MEDIUM", "HIGH")
    project = mine.cli.only("rules")["project_id"]

    with capture_logs(), in_thread(mine.cli.home) as api:
        body = {"files": [{"path": "app.py", "content": "print(1)\n"}]}
        answer = api.post("evaluate", params={"project_id": project}, json=body).json()

    assert answer["overall_verdict"] == "DENY"


@pytest.mark.parametrize(
    "change", [("promote",), ("retire",), ("edit", "--statement", "Other."), ()]
)
def test_a_revert_is_a_change_and_the_same_can_be_done_again(mine, change):
    mine.add(*NO_EVAL)
    mine.commit()
    before, rule = listed(mine), mine.add(*NO_PRINT)
    if change:
        mine.commit()
        before = listed(mine)
        mine.cli.ok("rules", change[0], rule, *change[1:], *WHY)
    after = listed(mine)
    mine.commit()

    mine.repository.git("revert", "--no-edit", "HEAD")

    assert listed(mine) == before
    mine.cli.ok("sync", "--check")
    again = change or ("restore",)
    mine.cli.using(auto_sync="false").ok("rules", again[0], rule, *again[1:], *WHY)
    assert listed(mine) == after


def test_a_branch_that_was_only_looked_at_leaves_no_rule_and_gains_no_trust(mine, tmp_path):
    kept = mine.add(*NO_EVAL)
    theirs = mine.clone(tmp_path / "theirs")
    theirs.cli.ok("correct", "use pnpm instead of npm")
    rewrite = theirs.cli.approve(theirs.cli.only("proposals")["id"])
    theirs.commit()
    mine.repository.git("switch", "--create", "theirs")
    pull(mine, theirs)
    assert set(listed(mine)) == {kept, rewrite}

    mine.repository.git("switch", "main")
    assert (set(listed(mine)), mine.cli.run("sync", "--check").code) == ({kept}, 0)

    mine.repository.git("switch", "theirs")
    mine.cli.ok("rules", "promote", rewrite, *WHY)
    assert "pnpm" in mine.cli.ok("trust", "--dry-run").stdout
    pull(theirs, mine)
    theirs.cli.ok("rules", "list")
    assert "pnpm" not in theirs.cli.ok("trust", "--dry-run").stdout


def test_a_teammates_rule_counts_for_duplicates_conflicts_and_recurrence(mine, tmp_path):
    mine.cli.ok("correct", "use bun instead of npm")
    bun = mine.cli.approve(mine.cli.only("proposals")["id"])
    code = mine.cli.learn(utcnows())
    theirs = mine.clone(tmp_path / "theirs")

    same = theirs.cli.ok("correct", "use bun instead of npm")
    theirs.cli.ok("correct", "use pnpm instead of npm")
    theirs.cli.ingest([{k: v for k, v in utcnow(7).items() if k != "occurred_at"}])

    (other,) = (one for one in theirs.cli.items("proposals") if "pnpm" in one["statement"])
    preview = theirs.cli.ok("proposals", "show", other["id"]).stdout
    assert bun[:8] in same.stdout + same.stderr
    assert ("onflict" in preview, bun[:8] in preview) == (True, True)
    assert theirs.cli.ok("rules", "show", code, "--json").json["report"]["recurrences"]
    assert "2 rules: taken in from git" in theirs.cli.ok("report").stdout


@pytest.mark.parametrize("has_rulewheel", [True, False])
def test_two_branches_that_each_add_rules_merge_cleanly(mine, tmp_path, has_rulewheel):
    mine.cli.write({"AGENTS.md": "Ours.\n", "CLAUDE.md": "Ours.\n"})
    mine.cli.ok("sync")
    theirs = mine.clone(tmp_path / "theirs")
    ids = {mine.add(*NO_PRINT), mine.add("Run the tests before committing.")}
    ids |= {theirs.add(*NO_EVAL), theirs.add("Ask before deploying.")}
    mine.commit()
    merging = mine if has_rulewheel else mine.clone(tmp_path / "plain")

    pull(merging, theirs)

    assert set(listed(merging)) == ids
    for words in ("Log, do not print", "Do not evaluate", "Run the tests", "Ask before"):
        assert {"AGENTS.md", "CLAUDE.md"} <= merging.holding(words)
    if has_rulewheel:
        merging.cli.ok("sync", "--check")
    merging.add("Keep functions short.")
    merging.cli.ok("sync", "--check")


def test_what_two_people_changed_in_their_own_ways_is_still_a_conflict(mine, tmp_path):
    mine.cli.write({"AGENTS.md": "Ours.\n"})
    rule = mine.add(*NO_PRINT)
    theirs = mine.clone(tmp_path / "theirs")
    for one, words in ((mine, "First."), (theirs, "Second.")):
        edit_file(one, "AGENTS.md", "Ours.", words.upper())
        one.cli.ok("rules", "edit", rule, "--statement", words, *WHY)
    mine.cli.ok("rules", "edit", rule, "--severity", "HIGH", *WHY)
    mine.commit()

    with pytest.raises(AssertionError, match="CONFLICT"):
        pull(mine, theirs)

    assert "--merge" in mine.cli.run("check").stderr
    assert "both sides changed `statement`" in mine.cli.ok("sync", "--merge").stderr
    assert (mine.holding("<<<<<<<"), mine.cli.only("rules")["severity"]) == ({"AGENTS.md"}, "HIGH")


def test_a_merge_keeps_one_sides_promotion_and_blames_nobody_for_what_git_left(mine, tmp_path):
    promoted, retired = mine.add(*NO_PRINT), mine.add(*NO_EVAL)
    theirs = mine.clone(tmp_path / "theirs")
    theirs.cli.ok("rules", "promote", promoted, *WHY)
    theirs.cli.ok("rules", "edit", retired, "--scope", "*.py", *WHY)
    mine.cli.ok("rules", "edit", promoted, "--statement", "Use the logger.", *WHY)
    mine.cli.ok("rules", "pause", promoted, "--for", "1d", "--everyone")
    assert "pauses it until" in str(mine.cli.run("check", "--base", "HEAD"))
    mine.cli.ok("rules", "retire", retired, *WHY)
    mine.commit()

    with pytest.raises(AssertionError, match="CONFLICT"):
        pull(mine, theirs)

    assert "has not finished" in mine.cli.ok("rules", "list").stderr
    assert mine.cli.ok("sync", "--merge", "--json").json["overwritten"] == []
    mine.commit()
    assert listed(mine) == {promoted: ("Use the logger.", "stable")}


@pytest.mark.parametrize("seed", [1, *long(2)])
def test_three_clones_that_change_rules_in_any_order_end_with_the_same(mine, tmp_path, seed):
    rng, retired = random.Random(seed), set()
    for number in range(3):
        mine.add(f"Keep function {number} short.")
    clones = [mine, *(mine.clone(tmp_path / name) for name in ("second", "third"))]

    def merge(one: Checkout, other: Checkout):
        one.commit()
        try:
            pull(one, other)
        except AssertionError:
            one.cli.ok("sync", "--merge")
            one.commit()

    for step in range(18):
        one, act = rng.choice(clones), rng.choice(["add", "edit", "promote", "retire", "merge"])
        rules = sorted(listed(one), key=listed(one).get)
        if act == "merge":
            merge(one, rng.choice([other for other in clones if other is not one]))
        elif act == "add" or not rules:
            one.add(f"Avoid old_{step}.", "--language", "python", "--pattern", f"old_{step}($A)")
        else:
            more = ("--statement", f"Wording {step}.") if act == "edit" else ()
            one.cli.ok("rules", act, rule := rng.choice(rules), *more, *WHY)
            retired |= {rule} if act == "retire" else set()
    for one, other in ((0, 1), (0, 2), (1, 0), (2, 0)):
        merge(clones[one], clones[other])

    for one in clones:
        one.cli.ok("sync")
        assert listed(one) == listed(mine)
        assert one.files() == mine.files()
    assert retired
    assert not retired & set(listed(mine))
    assert not any(id_[:8] in mine.text("AGENTS.md") for id_ in retired)
