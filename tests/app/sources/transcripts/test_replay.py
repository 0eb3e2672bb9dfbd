"""A proposal's preview replays its check on the project's past chats and commits."""

import json

import pytest

from rulewheel.domain.rules import RuleContent
from rulewheel_app.services.review.replay.past import Past, read_chats
from rulewheel_app.services.review.replay.replay_checks import replay
from rulewheel_app.sources.transcripts.chat_surroundings import Repository as Known
from tests.app.http.api import bearer, in_process
from tests.app.sources.transcripts.chats import REJECTION, Claude, Codex, specstory
from tests.support.repository import Repository

NO_FORCE = (
    "Never force-push a branch.",
    {
        "kind": "forbid",
        "action": {"run": "git push --force"},
        "stops": ["git push -f"],
        "allows": ["git push"],
    },
)
EDIT = {"write": "a.py", "content": ""}


def needing_tests(gate, last):
    return "Run the tests first.", {
        "kind": "require",
        "before": gate,
        "needs": {"run": "pytest"},
        "when": {"write": "*.py"},
        "stops": [[EDIT, last]],
        "allows": [[EDIT, "pytest", last]],
    }


BEFORE_PUSH = needing_tests({"run": "git push"}, "git push")
BEFORE_FINISH = needing_tests("finish", "finish")


@pytest.fixture
def repo(cli):
    return Repository(cli.folder)


def previewed(cli, rule):
    return cli.ok("rules", "add", rule[0], "--check", json.dumps(rule[1]), "--json").json


def replayed(cli, rule):
    return previewed(cli, rule)["replay"]


def listed(result):
    return [(each["kind"], each["action"]) for each in result["listed"]]


def ran(chat, command, error=""):
    id_ = f"{chat.id} {len(chat.rows)}"
    return chat.calls("Bash", id_, command=command).result(error, id_, is_error=bool(error))


def edited(chat, path="a.py"):
    id_, file = f"{chat.id} {len(chat.rows)}", str(chat.folder / path)
    return chat.calls("Edit", id_, file_path=file, old_string="a", new_string="b")


def test_the_preview_counts_and_lists_what_was_corrected_and_what_was_not(cli, repo, home):
    chat = ran(Claude(cli.folder).user("Ship it."), "git push -f origin one")
    ran(chat.user("No, never force-push a branch."), "git push --mirror")
    ran(chat.user("No, I told you: never force-push a branch!"), "ls")
    ran(chat, "git push --force origin three")
    ran(chat, "git push --force origin four", REJECTION + "Open a new one.").save(home)
    chat.fork().save(home)
    shown = cli.ok("proposals", "show", previewed(cli, NO_FORCE)["id"]).stdout
    assert "stopped 2 of the 3 actions that you corrected, and 1 of 2 others." in shown
    assert 'git push -f origin one\n      You said: "No, never force-push a branch."' in shown
    assert "Not stopped, though you corrected it" in shown


def test_with_nothing_of_this_project_to_replay_it_says_so(cli, repo, home, tmp_path):
    ran(Claude(tmp_path / "my_shop_2").user("Go."), "git push -f").save(home)
    assert "nothing to replay" in replayed(cli, NO_FORCE)["summary"]


def test_tests_count_only_if_they_passed_after_the_last_edit(cli, repo, home):
    chat = edited(Claude(cli.folder).user("Go."))
    ran(ran(chat, "pytest", "Exit code 1"), "git push origin failed")
    ran(ran(chat, "pytest"), "git push origin passed")
    ran(edited(chat), "git push origin stale")
    ran(ran(chat, "pytest", REJECTION + "Later."), "git push origin rejected").save(home)
    stopped = {action.split()[-1] for _, action in listed(replayed(cli, BEFORE_PUSH))}
    assert stopped == {"failed", "stale", "rejected"}


def test_piped_tests_count_by_their_output(cli, repo, home):
    chat = edited(Claude(cli.folder).user("Go."))
    for printed in ("1 failed", "2 passed"):
        chat.calls("Bash", printed, command="pytest | tail").result(printed, printed, False)
        ran(chat, f"git push origin {printed[2:]}")
    chat.save(home)
    assert listed(replayed(cli, BEFORE_PUSH)) == [("other", "git push origin failed")]


def test_a_subagents_tests_count(cli, repo, home):
    chat = edited(Claude(cli.folder).user("Go."))
    ran(chat, "git push").rows[-2]["timestamp"] = "2025-03-01T13:00:00Z"
    folder = chat.save(home).with_suffix("")
    assert replayed(cli, BEFORE_PUSH)["others_stopped"] == 1
    helper = ran(Claude(cli.folder), "pytest")
    helper.rows = [row | {"isSidechain": True} for row in helper.rows]
    helper.write(folder / "subagents/agent-1.jsonl")
    assert replayed(cli, BEFORE_PUSH)["others_stopped"] == 0


@pytest.mark.parametrize(
    ("path", "reply", "then", "holds"),
    [
        ("a.py", "Done.", "Thanks.", 1),
        ("a.py", "Which name do you want?", "The first.", 0),
        ("a.py", "Now the tests.", "[Request interrupted by user]", 0),
        ("build/a.py", "Done.", "Thanks.", 0),
    ],
)
def test_a_turn_is_held_as_the_hook_would_hold_it(cli, repo, home, path, reply, then, holds):
    repo.commit({".gitignore": "build/\n"})
    chat = edited(Claude(cli.folder).user("Go."), path).says(reply).user(then)
    ran(chat.user("What is here?"), "ls").says("One file.").save(home)
    assert listed(replayed(cli, BEFORE_FINISH)) == [("other", "finish, after: write a.py")] * holds


def test_codexs_patches_and_exit_codes_are_read(cli, repo, home):
    patch = "*** Begin Patch\n*** Add File: a.py\n+x\n*** End Patch"
    chat = Codex(cli.folder).user("Go.").calls("apply_patch", input=patch)
    for code in (1, 0):
        chat.calls("exec_command", cmd="pytest").rows[-1]["payload"]["call_id"] = f"c{code}"
        output = f"Process exited with code {code}\n"
        chat.row("response_item", type="function_call_output", call_id=f"c{code}", output=output)
        chat.calls("exec_command", cmd=f"git push origin after-{code}")
    chat.save(home)
    assert listed(replayed(cli, BEFORE_PUSH)) == [("other", "git push origin after-1")]


def test_a_saved_chat_from_another_machine_is_placed_by_the_repositorys_files(cli, repo):
    repo.commit({"src/a.py": ""})
    edit = '<tool-use data-tool-type="write">\n```text\nThe file /Users/x/shop/src/a.py has been'
    push = '<tool-use data-tool-type="shell">\n`git push`\n</tool-use>'
    text = specstory("s", ("User", "Go."), ("Agent", f"{edit}\n```\n</tool-use>\n{push}"))
    cli.write({".specstory/history/one.md": text})
    assert listed(replayed(cli, BEFORE_PUSH)) == [("other", "git push")]


def test_a_command_check_is_replayed_and_what_is_listed_is_redacted_and_bounded(cli, repo, home):
    token, chat = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8", Claude(cli.folder).user("Go.")
    for _ in range(8):
        ran(chat, f"GITHUB_TOKEN={token} npm install \x1b[2J {'x ' * 500}")
    ran(chat, "echo 'npm install'").save(home)
    check = {"kind": "command", "command": "npm install", "rewrite": "pnpm install"}
    preview = previewed(cli, ("Use pnpm.", check))
    assert (preview["replay"]["others_stopped"], preview["replay"]["others"]) == (8, 9)
    assert [len(action) for _, action in listed(preview["replay"])] == [200] * 5
    shown = cli.ok("proposals", "show", preview["id"]).stdout
    assert token not in shown + json.dumps(preview)
    assert "\x1b" not in shown


def test_commits_are_replayed_where_a_change_alone_settles_the_rule(cli, repo):
    repo.commit({"a.py": "1", "CHANGES.md": "1"}, "Start")
    repo.commit({"a.py": "2"}, "Forget the changes")
    repo.commit({"README.md": "1"}, "Describe it")
    noted = {"write": "CHANGES.md", "content": ""}
    check = BEFORE_FINISH[1] | {"needs": {"write": "CHANGES.md"}}
    result = replayed(cli, ("Note it.", check | {"allows": [[EDIT, noted, "finish"]]}))
    assert "stopped 1 of the last 3 commits" in result["summary"]
    assert [action.split(" (")[0] for _, action in listed(result)] == ["Forget the changes"]
    assert replayed(cli, BEFORE_PUSH)["commits"] == 0


def test_a_check_that_stops_most_commits_says_so_and_is_reviewed_last(cli, repo):
    for number in range(5):
        repo.commit({"a.py": str(number)}, f"Change {number}")
    check = {
        "kind": "forbid",
        "action": {"commit": {"subject": {"not": "^feat:"}}},
        "stops": ["git commit -m x"],
        "allows": ["git commit -m 'feat: x'"],
    }
    assert "most of them" in replayed(cli, ("Use a prefix.", check))["summary"]
    previewed(cli, NO_FORCE)
    shown = cli.ok("review", stdin="s\ns\n").stdout
    assert shown.index(NO_FORCE[0]) < shown.index("Use a prefix.")


def test_chats_for_which_there_was_no_time_are_counted(cli, home):
    files = [ran(Claude(cli.folder).user("Go."), "git push -f").save(home) for _ in range(2)]
    content = RuleContent.model_validate({"statement": NO_FORCE[0], "check": NO_FORCE[1]})
    known = Known([cli.folder], ())
    assert read_chats(files, known, seconds=0) == ([], 2)
    past = Past(read_chats(files, known, seconds=600)[0])
    assert [each.others_stopped for each in replay([content] * 2, past, 600)] == [2, 2]
    assert "no time for 2 older chats" in replay([content], past, seconds=0)[0].summary


def test_a_server_shows_chats_only_to_the_person_who_started_it(cli, repo, home, tmp_path):
    repo.commit({"a.py": ""})
    ran(Claude(cli.folder).user("Go."), "git push -f origin '<b>private'").save(home)
    id_ = previewed(cli, NO_FORCE)["id"]
    with in_process(cli, tmp_path / "log") as api:
        assert api.read(f"feedback/proposals/{id_}")["replay"]["others_stopped"] == 1
        page = api.get(f"/proposals/{id_}").text
        assert "<code>git push -f origin &lt;b&gt;private</code>" in page
        token = bearer(cli, "colleague", "maintainer", "*")
        for path in (f"feedback/proposals/{id_}", "feedback/proposals", f"/proposals/{id_}", "/"):
            answer = api.get(path, headers=token).text
            assert "Chats are private" in answer
            assert "git push -f origin" not in answer
