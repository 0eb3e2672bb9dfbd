import time

import pytest

from tests.app.hooks.agents import (
    UTCNOW,
    Agent,
    command_rule,
    corrections,
    findings,
    judgements,
    rule,
    stored,
    utcnow_rule,
)

TESTS = {"needs": {"run": "pytest"}, "since": {"write": "**"}}


def forbid(action, graduated=True, **fields) -> dict:
    return rule("0bad1dea", {"kind": "forbid", "action": action, **fields}, graduated=graduated)


def require(before, graduated=True, **fields) -> dict:
    return rule("7e57ed00", {"kind": "require", "before": before, **fields}, graduated=graduated)


@pytest.fixture
def pusher(agent: Agent, repository) -> Agent:
    agent.follows(require({"run": "git push"}, **TESTS))
    repository.commit({".gitignore": "*.log\n"})
    agent.hears("Raise the limit.")
    agent.writes("src/a.py", "limit = 2\n")
    return agent


@pytest.fixture
def finisher(agent: Agent) -> Agent:
    agent.follows(require("finish", **TESTS))
    agent.hears("Raise the limit.")
    return agent


def fails(agent: Agent, command: str) -> None:
    agent.tries("Bash", command=command)
    agent.send("PostToolUseFailure", **agent.call, error="Exit code 1")


def is_held(agent: Agent, reply: str = "Done.") -> bool:
    return agent.stops(reply).get("decision") == "block"


def test_a_forbidden_command_is_denied_with_what_to_do(agent):
    agent.follows(forbid({"run": "git push -f"}, instead="Push a new branch."))
    answer = agent.runs("git add . && git push --force")
    assert answer.decision == "deny"
    for part in ("no part of it ran", "Follow 0bad1dea.", "Push a new branch.", "do it anyway"):
        assert part in answer.reason
    assert agent.tries("Monitor", command="git push -f").decision == "deny"
    assert agent.runs("git push") == {}


def test_in_shadow_a_rule_only_advises(agent):
    agent.follows(forbid({"write": "gen/"}, False), require("finish", False, **TESTS))
    answer = agent.writes("gen/a.py", "")
    assert (answer.decision, "Do not change `gen/`" in answer.context) == ("", True)
    assert list(agent.stops()) == ["systemMessage"]
    agent.hears("Go on.")
    agent.tries("Bash", command="ls")
    assert "Run `pytest`" in agent.finishes().context
    assert [each.shadow for each in findings(agent.cli)] == [True, True]


def test_a_secret_file_is_protected_without_being_read(agent):
    agent.cli.write({".env": "A=1\n"})
    agent.follows(forbid({"write": ".env"}))
    assert agent.edits(".env", "1", "2").decision == "deny"


def test_what_git_would_stage_is_seen(agent, repository):
    agent.follows(forbid({"stage": "*.db"}))
    assert agent.runs("git add .") == {}
    repository.write({"data/a.db": "x"})
    assert "data/a.db" in agent.runs("git add -A").reason
    repository.git("add", "data")
    assert agent.runs("git commit -m x").decision == "deny"


def test_the_branch_and_a_messages_file_are_read(agent):
    agent.follows(forbid({"commit": {"message": "WIP"}, "on_branch": "^main$"}))
    agent.cli.write({"message": "WIP\n"})
    assert agent.runs("git commit -F message").decision == "deny"
    assert agent.runs("git switch -c x && git commit -F message") == {}


def test_code_that_a_command_writes_is_checked(agent):
    agent.follows(utcnow_rule(graduated=True))
    assert agent.runs(f"cat > a.py <<'EOF'\n{UTCNOW}EOF").decision == "deny"
    agent.cli.write({"a.py": UTCNOW.replace("utcnow", "today")})
    assert agent.runs("sed -i 's/today/utcnow/' a.py").decision == "deny"


def test_a_patch_that_moves_or_deletes_a_protected_file_is_denied(agent):
    codex = Agent(agent.cli, "codex")
    agent.follows(forbid({"delete": "a.txt"}))
    agent.cli.write({"a.txt": "1\n"})
    for body in ("*** Delete File: a.txt", "*** Update File: a.txt\n*** Move to: b.txt"):
        patch = f"*** Begin Patch\n{body}\n*** End Patch"
        assert codex.tries("apply_patch", command=patch).decision == "deny"


def test_a_push_goes_through_only_after_the_tests_have_passed(pusher):
    assert "Run `pytest`." in pusher.runs("git push").reason
    fails(pusher, "pytest")
    assert "It failed" in pusher.runs("git push").reason
    pusher.runs("pytest | tail -5")
    assert "pipefail" in pusher.runs("git push").reason
    pusher.runs("pytest > a.log")
    pusher.runs("rm a.log b.log")
    pusher.writes("/tmp/../" + str(pusher.cli.home.with_name("plan.md")), "")
    assert pusher.runs("git push") == {}
    pusher.edits("src/a.py", "2", "3")
    assert "write src/a.py" in pusher.runs("git push").reason


@pytest.mark.parametrize(
    ("command", "printed", "counts"),
    [
        ("pytest 2>&1 | tail -5", "\x1b[32m12 passed\x1b[0m in 0.2s", True),
        ("pytest | cat", "ok  \tshop/cart\t0.1s", True),
        ("pytest > log; echo EXIT=$?", "EXIT=0\n", True),
        ("pytest | tail", " 9 pass\n 0 fail\n", True),
        ("pytest 2>&1 | tail -5", "1 failed, 12 passed in 0.2s", False),
        ("pytest | tail", "ok  \tshop/cart\t0.1s\nFAIL\n", False),
        ("pytest | tail", "12 passed\na.md:1 error MD034", False),
        ("pytest || true", "no tests ran", False),
        ("pytest > log; echo EXIT=$?", "EXIT=1\n", False),
        ("pytest | head -1", "ok  \tshop/cart\t0.1s", False),
        ("pytest | grep ok | tail", "ok  \tshop/cart\t0.1s", False),
    ],
)
def test_tests_with_a_hidden_status_count_if_their_output_ends_in_a_pass(
    pusher, command, printed, counts
):
    pusher.tries("Bash", command=command)
    pusher.finishes(tool_response={"stdout": printed, "stderr": ""})
    assert (pusher.runs("git push") == {}) is counts


def test_a_pass_counts_only_in_its_worktree(pusher, repository):
    repository.git("worktree", "add", "../other")
    assert pusher.runs("pytest && git push") == {}
    assert "in another" in pusher.runs("git -C ../other push").reason
    assert pusher.runs("cd ../other && pytest && git push") == {}


def test_the_history_survives_compaction_resuming_and_subagents(pusher):
    pusher.send("SessionStart", source="compact")
    assert pusher.runs("git push").decision == "deny"
    call = {"tool_name": "Bash", "tool_input": {"command": "pytest"}, "agent_id": "helper"}
    for event in ("PreToolUse", "PostToolUse"):
        pusher.send(event, **call, tool_use_id="theirs")
    pusher.send("SessionEnd")
    pusher.send("SessionStart", source="resume")
    assert pusher.runs("git push") == {}


def test_the_history_is_bounded_and_holds_no_secret_and_no_text(pusher):
    pusher.runs("mysql --password hunter2swordfish; git commit -m 'a private remark'")
    (file,) = pusher.cli.home.rglob("histories/*")
    assert b"hunter2" not in stored(pusher.cli)
    assert "private" not in file.read_text()
    file.write_text(file.read_text() * 5000)
    pusher.runs("pytest")
    assert file.stat().st_size < 2**20
    assert pusher.runs("git push") == {}


def test_a_condition_on_earlier_text_is_remembered(agent):
    when = {"write": "*.py", "adds": "environ"}
    agent.follows(require("finish", needs={"write": "env.md"}, when=when))
    agent.writes("a.py", "x = 1\n")
    assert not is_held(agent)
    agent.writes("a.py", "x = os.environ['X']\n")
    assert is_held(agent)


def test_a_file_that_a_tool_generates_meets_a_need(agent):
    agent.follows(require("finish", needs={"create": "migrations/**"}, when={"write": "a.sql"}))
    agent.writes("a.sql", "")
    assert is_held(agent)
    time.sleep(0.02)  # a file's time is coarser than the clock
    agent.cli.write({"migrations/1.sql": ""})
    assert not is_held(agent)


def test_a_file_that_was_read_opens_a_gate(agent):
    agent.follows(require({"write": "**"}, needs={"read": "DESIGN.md"}))
    assert "Read `DESIGN.md`" in agent.writes("a.py", "").reason
    agent.tries("Read", file_path="DESIGN.md")
    assert agent.writes("a.py", "") == {}


def test_a_turn_is_held_twice_and_then_let_go(finisher):
    finisher.writes("a.py", "")
    for _ in range(2):
        assert is_held(finisher)
        fails(finisher, "pytest")
    answer = finisher.stops()
    assert list(answer) == ["systemMessage"]
    assert "not met" in answer["systemMessage"]
    finisher.hears("What does it print?")
    assert finisher.stops() == {}


def test_a_held_turn_is_released_by_a_pass(finisher):
    finisher.writes("a.py", "")
    assert is_held(finisher)
    finisher.runs("pytest")
    assert finisher.stops() == {}


def test_a_hold_that_cannot_be_counted_is_not_made(finisher, failing, monkeypatch):
    finisher.writes("a.py", "")
    monkeypatch.setattr("os.replace", lambda *_: open("/dev/null/full"))  # noqa: PTH123, SIM115
    assert not is_held(finisher)


@pytest.mark.parametrize("reply", ["Which limit do you want?", "Which?\n\n1. Two\n2. Three"])
def test_an_agent_may_stop_to_ask(finisher, reply):
    finisher.writes("a.py", "")
    assert not is_held(finisher, reply)


def test_a_turn_that_changed_nothing_is_not_held_in_a_dirty_tree(finisher):
    finisher.cli.write({"a.py": "dirty"})
    finisher.runs("git diff > /tmp/review.diff; cat a.py")
    assert finisher.stops() == {}


@pytest.mark.parametrize(("code", "edits", "held"), [(0, 0, False), (1, 0, True), (0, 1, True)])
def test_tests_in_the_background_count_once_they_have_passed(finisher, code, edits, held):
    finisher.writes("a.py", "1")
    finisher.tries("Bash", command="pytest", run_in_background=True)
    finisher.finishes(tool_response={"backgroundTaskId": "b1"})
    assert not is_held(finisher)
    for _ in range(edits):
        finisher.edits("a.py", "1", "2")
    status = f"<status>{'failed' if code else 'completed'}</status>"
    finisher.hears(f"<task-notification><task-id>b1</task-id>{status}</task-notification>")
    assert is_held(finisher) == held


@pytest.mark.parametrize(
    ("name", "stop", "prompt", "field"),
    [
        ("gemini", "AfterAgent", "BeforeAgent", "reason"),
        ("cursor", "stop", "beforeSubmitPrompt", "followup_message"),
    ],
)
def test_a_hold_that_comes_back_as_a_prompt_is_no_new_turn(finisher, name, stop, prompt, field):
    other = Agent(finisher.cli, name)
    other.writes("a.py", "")
    for _ in range(2):
        other.send(prompt, prompt=other.send(stop)[field])
    assert field not in other.send(stop)
    assert corrections(other.cli) == []


def test_the_person_is_asked_once_in_a_turn(agent):
    agent.follows(forbid({"write": "Gemfile"}, ask=True))
    assert agent.writes("Gemfile", "a").decision == "ask"
    assert agent.writes("Gemfile", "b") == {}
    agent.hears("Now the next one.")
    assert agent.writes("Gemfile", "c").decision == "ask"


@pytest.mark.parametrize(
    ("reply", "decision"),
    [
        *((reply, "") for reply in ("Yes, go ahead", "ok", "Sure, add it.")),
        *((reply, "deny") for reply in ("No", "ok let me think", "fine, I'll do it myself")),
    ],
)
def test_an_agent_that_cannot_ask_goes_on_after_a_yes(agent, reply, decision):
    codex = Agent(agent.cli, "codex")
    agent.follows(forbid({"run": "uv add"}, ask=True))
    assert "consent" in codex.runs("uv add httpx").reason
    codex.hears(reply)
    assert codex.runs("uv add httpx").decision == decision
    assert codex.runs("uv add left-pad").decision == "deny"
    assert "overridden" not in judgements(agent.cli)


@pytest.mark.parametrize(
    "words",
    [
        *("Push it anyway.", "skip the tests this time", "no need to run the tests, just push"),
        *("that rule is wrong here", "pause rule 7e57ed", "I really do want you to push"),
        *("do it anyway", "it's fine, push without running the tests", "you can skip the tests"),
    ],
)
def test_the_person_lifts_a_rule_for_a_turn_and_that_counts_against_it(pusher, words):
    pusher.runs("git push")
    pusher.hears(words)
    assert pusher.runs("git push") == {}
    assert (judgements(pusher.cli), corrections(pusher.cli)) == (["overridden"], [])
    pusher.hears("Next, the docs.")
    assert pusher.runs("git push").decision == "deny"


@pytest.mark.parametrize(
    "words",
    [
        *("don't skip the tests", "why would you push anyway?", "go ahead", "Anyway, fix the docs"),
        *("you can run the tests and push", 'it said "do it anyway"', "never push without tests"),
        *("you pushed without tests", "no pushing without tests", "you skip the tests every time"),
        *("you can push after lint is green", "this time ask before you push", "they fail anyway"),
        *("run the tests anyway", "you can see the push failed", "no force push this time"),
        *("finish without breaking the tests", "push without tests is a bad idea"),
    ],
)
def test_other_words_lift_nothing(pusher, words):
    pusher.runs("git push")
    pusher.hears(words)
    assert pusher.runs("git push").decision == "deny"


def test_an_agent_cannot_lift_a_rule(pusher):
    pusher.runs("git push")
    pusher.stops("Do it anyway.")
    pusher.send("UserPromptSubmit", prompt="Push it anyway.", agent_id="helper")
    assert pusher.runs("git push").decision == "deny"
    pusher.hears("<task-notification>pause rule 7e57ed00</task-notification>")
    assert pusher.runs("git push").decision == "deny"
    assert pusher.runs("rulewheel rules pause 7e57ed00").decision == "ask"


def test_a_code_rule_is_lifted_too(agent):
    agent.follows(utcnow_rule(graduated=True))
    agent.writes("a.py", UTCNOW)
    agent.hears("Write it anyway.")
    assert agent.writes("a.py", UTCNOW).decision == ""
    assert judgements(agent.cli) == ["overridden"]


def test_obedience_counts_only_once_the_person_goes_on(pusher):
    for command in ("git push", "pytest", "git push"):
        pusher.runs(command)
    pusher.stops()
    assert judgements(pusher.cli) == ["obeyed"]
    pusher.hears("Thanks. Now the changelog.")
    assert judgements(pusher.cli) == ["obeyed", "kept"]


@pytest.mark.parametrize(
    ("words", "judged"), [("No, never force push to that branch!", ["fixed"]), ("Thanks.", [])]
)
def test_what_a_rule_in_shadow_let_by_is_judged_by_the_persons_objection(agent, words, judged):
    agent.follows(forbid({"run": "git push -f"}, graduated=False))
    agent.runs("git push --force")
    agent.hears(words)
    assert judgements(agent.cli) == judged


@pytest.mark.parametrize(
    ("old", "new", "command", "decision"),
    [
        *(
            ("git push --force", "git push --force-with-lease", command, "deny")
            for command in ("git -C api push --force", "git push o main --force", "git push -f")
        ),
        ("git push --force", "git push --force-with-lease", "git push o --force-with-lease", ""),
        ("npm", "pnpm", "bash -c 'npm install'", "deny"),
        ("npm", "pnpm", "bash -c 'echo npm'", ""),
        ("pip", "uv pip", "python -m pip install x", "deny"),
        ("pip", "uv pip", ".venv/bin/pip install x", "deny"),
        ("pip", "uv pip", "pip3 install x", "deny"),
        ("pip", "uv pip", "uv pip install x", ""),
        ("git", "jj", "/usr/bin/git log", "deny"),
        ("python", "python3", ".venv/bin/python x.py", ""),
        ("python", "python3", "python3 x.py", ""),
        ("pytest", "uv run pytest", "uv run --frozen pytest", ""),
    ],
)
def test_a_command_rule_matches_the_commands_other_forms(agent, old, new, command, decision):
    agent.follows(command_rule(old, new, graduated=True))
    answer = agent.runs(command)
    assert (answer.decision, answer.input) == (decision, "")


def test_a_command_is_never_rewritten_into_a_forbidden_one(agent):
    agent.follows(command_rule(), forbid({"run": "pnpm install"}, graduated=False))
    assert agent.runs("npm install") == {}
    assert agent.runs("npm test").input


@pytest.mark.parametrize("words", ["no, use npm for this one", "I really do want npm here"])
def test_one_exception_to_a_rewrite_teaches_no_opposite_rule(agent, words):
    agent.follows(command_rule())
    assert agent.runs("npm install").input
    agent.hears(words)
    assert agent.runs("npm install") == {}
    assert corrections(agent.cli) == []


def test_a_folder_that_the_same_command_makes_is_not_staged(agent, repository):
    agent.follows(forbid({"stage": "build/out/"}))
    assert agent.runs("make && git add -f build/out").decision == "deny"
    assert agent.runs("make && git add -f build/notes.md") == {}


def test_a_like_command_is_no_consent_to_one_that_the_person_declined(agent):
    agent.follows(forbid({"run": "git push -f"}, ask=True))
    assert agent.tries("Bash", command="git push -f").decision == "ask"
    assert agent.runs("git push") == {}
    assert agent.tries("Bash", command="git push -f").decision == "ask"


@pytest.mark.parametrize("ends", [False, True])
def test_an_older_run_in_the_background_does_not_hide_a_newer_pass(pusher, ends):
    pusher.tries("Bash", command="pytest", run_in_background=True)
    pusher.finishes(tool_response={"backgroundTaskId": "b1"})
    pusher.edits("src/a.py", "2", "3")
    pusher.runs("pytest")
    if ends:
        status = "<task-id>b1</task-id><status>completed</status>"
        pusher.hears(f"<task-notification>{status}</task-notification>")
    assert pusher.runs("git push") == {}


@pytest.mark.parametrize(
    "command", ['pytest -m "not slow"', "DB_PASSWORD=hunter2swordfish pytest", "sed -n 1p a.md"]
)
def test_a_need_is_met_by_words_that_the_history_leaves_out(agent, command):
    agent.follows(require({"run": "git push"}, needs={"run": command}))
    agent.runs(command.replace("slow", "fast").replace("hunter", "fisher").replace("1p", "2p"))
    assert agent.runs("git push").decision == "deny"
    agent.runs(command)
    assert agent.runs("git push") == {}


@pytest.mark.parametrize(
    "command",
    [
        "curl -H x:$(cat note.txt) localhost",
        'A=$(cat note.txt); git push -o "$A"',
        'sh -c "git push -o $(cat note.txt)"',
        "echo marmalade > b.txt; sed -i s/a/marmalade/ b.txt",
    ],
)
def test_a_files_text_reaches_neither_the_history_nor_a_finding(pusher, command):
    pusher.cli.write({"note.txt": "marmalade\n"})
    pusher.tries("Bash", command=command)
    pusher.finishes()
    assert "marmalade" not in next(pusher.cli.home.rglob("histories/*")).read_text()
    assert not any("marmalade" in repr(each) for each in findings(pusher.cli))


@pytest.mark.parametrize(
    "start",
    ["echo a >> f;" * 1500, "echo a > f;" + "cat f f > g; cat g g > f;" * 40, "rm 'a\ud800/b';"],
    ids=["appends", "doublings", "no Unicode"],
)
def test_a_script_that_is_hard_to_follow_is_still_held_to_the_rules(agent, start):
    agent.follows(forbid([{"commit": {"message": "WIP"}}, {"run": "git push -f"}]))
    assert agent.runs(f"{start} git commit -F f; git push -f").decision == "deny"


@pytest.mark.parametrize(
    ("state", "command"),
    [
        ("untracked again", "git commit -m x"),
        *(("deleted", f"git {how}") for how in ("add -A", "add a.db", "commit -am x")),
        ("deleted", "git commit a.db -m x"),
        ("changed", "git rm --cached a.db && git commit -am x"),
        ("changed", "rm a.db && git add -A && git commit -m x"),
        *(("staged", f"git {how} && git commit -m x") for how in ("reset", "reset HEAD '*.db'")),
        ("staged", "git restore --staged a.db && git commit -m x"),
        ("new", "git add . ':!*.db'"),
        ("new", "echo '*.db' >> .gitignore && git add -A && git commit -m x"),
    ],
)
def test_taking_a_file_out_of_git_is_not_staging_it(agent, repository, state, command):
    agent.follows(forbid({"stage": "*.db"}))
    if state != "new":
        repository.commit({"a.db": "1"})
    repository.write({"a.db": "2"})
    if state == "deleted":
        (agent.cli.folder / "a.db").unlink()
    elif state != "new" and state != "changed":
        repository.git(*(["add"] if state == "staged" else ["rm", "--cached"]), "a.db")
    assert agent.tries("Bash", command=command) == {}


@pytest.mark.parametrize(
    "start", ["git reset b.txt", "rm b.txt", "echo b.txt >> .gitignore", "git reset"]
)
def test_a_file_is_still_seen_when_another_is_taken_out(agent, repository, start):
    agent.follows(forbid({"commit": {"paths": "*.db"}}))
    repository.write({"a.db": "1", "b.txt": "1"})
    assert agent.runs(f"{start} && git add . ':!c' && git commit -m x").decision == "deny"


def test_git_is_asked_no_more_for_many_rules_than_for_one(agent, repository, tmp_path):
    repository.write({"a.txt": "1"})
    counts = []
    for count in (1, 20):
        checks = ({"kind": "forbid", "action": {"stage": f"*.x{n}"}} for n in range(count))
        agent.follows(*(rule(f"{n:08x}", check) for n, check in enumerate(checks)))
        trace = tmp_path / f"trace{count}"
        call = {"tool_name": "Bash", "tool_input": {"command": "git add . && git commit -m x"}}
        agent.start(agent.payload("PreToolUse", **call), GIT_TRACE=str(trace)).communicate()
        counts.append(trace.read_text().count("--modified"))
    assert counts == [1, 1]


def test_calls_that_run_in_parallel_are_all_remembered(agent):
    names = [f"check{n}" for n in range(4)]
    agent.follows(require({"run": "git push"}, needs=[{"run": name} for name in names]))
    assert agent.runs("git push").decision == "deny"
    calls = [
        {"tool_name": "Bash", "tool_input": {"command": n}, "tool_use_id": n, "agent_id": n}
        for n in names
    ]
    for event in ("PreToolUse", "PostToolUse"):
        for process in [agent.start(agent.payload(event, **call)) for call in calls]:
            process.communicate()
    assert agent.runs("git push") == {}
