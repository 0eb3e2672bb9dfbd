"""An agent obeys any rule, so only what a person does with the result counts."""

from dataclasses import replace
from functools import partial

import pytest

from rulewheel_app.checking.excerpts import Excerpt
from rulewheel_app.checking.sent_work import SentWork
from rulewheel_app.services.checking.evaluate import evaluate
from rulewheel_app.services.rules.findings import list_findings
from rulewheel_app.services.workspace import Workspace
from tests.app.hooks.agents import Agent
from tests.library.decisions.events import approved
from tests.support.cli import Cli
from tests.support.obedient_agent import LESSONS, Habits, Simulation
from tests.support.pipeline import PROJECT
from tests.support.repository import AGENT_TRAILER, Repository
from tests.support.samples import day

IS_NONE = ("--pattern", "$A == None", "--fix", "$A is None")
NO_PRINT = ("--pattern", "print($$$A)")
PLAIN = "def close(order):\n    order.paid = True\n    return order\n"
PRINTING = PLAIN.replace("    return", "    print(order)\n    return")


def filters(test: str, count: int = 1) -> str:
    return "".join(f"q{n} = rows.filter(User.c{n} {test} None)\n" for n in range(count))


@pytest.fixture
def cli(tmp_path) -> Cli:
    return Cli(tmp_path / "home", tmp_path / "shop").using(at=day(0))


@pytest.fixture
def repository(cli: Cli) -> Repository:
    repository = Repository(cli.folder)
    repository.commit({"app.py": PLAIN})
    return repository


def add(cli: Cli, options: tuple[str, ...] = IS_NONE) -> str:
    added = cli.ok("rules", "add", "Follow this rule.", "--language", "python", *options, "--json")
    return cli.approve(added.json["id"])


def on(cli: Cli, number: float) -> Cli:
    return cli.using(at=day(number))


def obey(cli: Cli, path: str = "q.py", count: int = 1) -> Agent:
    agent = Agent(cli)
    assert agent.writes(path, filters("==", count)).context
    agent.writes(path, filters("is", count))
    return agent


def bases(cli: Cli) -> list[str | None]:
    return [finding["basis"] for finding in cli.items("findings")]


def report(cli: Cli, rule: str) -> dict:
    cli.ok("rules", "graduate")
    return cli.ok("rules", "show", rule, "--json").json["report"]


def as_agent(cli: Cli) -> Cli:
    return replace(cli, variables=cli.variables | {"CLAUDECODE": "1"})


@pytest.mark.long
def test_in_ninety_days_the_right_rules_come_to_block_and_no_wrong_one_ever_does(tmp_path):
    habits = Habits(days_apart=10, most_changes=6, reverts_right=0, agent_commits=0)

    outcome = Simulation(tmp_path, 1, habits).run()

    assert set(outcome.blocked_on) == {lesson.name for lesson in LESSONS if lesson.right}
    wrong = [lesson.name for lesson in LESSONS if not lesson.right]
    assert all(0 < outcome.reverts[name] < outcome.changes[name] for name in wrong)


def test_what_a_person_puts_back_is_false_however_often_the_agent_obeys(cli, repository):
    rule = add(cli)
    agent = obey(on(cli, 1), count=20)
    assert bases(on(cli, 1)) == [None] * 20

    repository.commit({"q.py": filters("==", 20)})
    agent.hears("Go on")
    agent.writes("q.py", filters("is", 20))
    repository.commit({"q.py": filters("is", 20)})

    assert bases(on(cli, 2)) == ["undone"] * 20
    assert report(on(cli, 70), rule)["maturity_level"] == "experimental"


def test_one_conversation_cannot_graduate_a_rule_and_the_rule_says_so(cli, repository):
    rule = add(cli)
    obey(on(cli, 1), count=20)
    repository.commit({"q.py": filters("is", 20)})

    assert bases(on(cli, 1)) == ["kept"] * 20
    assert report(on(cli, 70), rule)["maturity_level"] == "experimental"
    shown = on(cli, 70).ok("rules", "show", rule).stdout
    assert "evidence from 4 more conversations on 4 more days" in shown


@pytest.mark.parametrize("how", ["hook", "trailer"])
def test_an_agents_commit_keeps_nothing(cli, repository, how):
    add(cli)
    agent = obey(on(cli, 1))
    if how == "hook":
        agent.tries("Bash", command="git commit -am Filter")
    repository.commit({"q.py": filters("is")}, f"Filter\n\n{AGENT_TRAILER * (how == 'trailer')}")
    if how == "hook":
        agent.finishes()
    on(cli, 2).ok("check")
    assert bases(on(cli, 2)) == [None]

    repository.commit({"q.py": filters("is") + "limit = 5\n"})

    assert bases(on(cli, 3)) == ["kept"]


def test_a_change_that_was_kept_is_false_when_it_is_put_back_weeks_later(cli, repository):
    add(cli)
    obey(on(cli, 1))
    repository.commit({"q.py": filters("is")})
    assert bases(on(cli, 2)) == ["kept"]

    cli.write({"q.py": filters("==")})

    assert bases(on(cli, 20)) == ["undone"]


def test_overriding_an_agent_that_obeyed_from_the_start_counts_too(cli, repository):
    add(cli)
    Agent(on(cli, 1)).writes("q.py", filters("is"))

    cli.write({"q.py": filters("==") + "mine = other == None\n"})

    assert bases(on(cli, 2)) == ["undone"]


@pytest.mark.parametrize("fixer", ["agent", "rule"])
def test_check_follows_obedience_without_any_hook(cli, repository, fixer):
    cli.ok("rules", "promote", add(cli), "--reason", "We agreed.")
    cli.write({"q.py": filters("==", 2)})
    if fixer == "agent":
        as_agent(on(cli, 1)).run("check")
        cli.write({"q.py": filters("is", 2)})
    on(cli, 2).run("check", "--fix")
    assert bases(cli) == [None, None]

    repository.commit({"q.py": filters("is", 2).replace("c0 is", "c0 ==")})
    on(cli, 3).run("check")

    assert sorted(bases(cli)) == ["kept", "undone"]


def test_a_teammates_commit_can_put_it_back_and_an_older_branch_cannot(cli, repository, tmp_path):
    add(cli)
    repository.commit({"q.py": filters("==")})
    repository.git("branch", "older")
    on(cli, 1).ok("check")
    repository.commit({"q.py": filters("is")})
    on(cli, 2).ok("check")
    repository.git("switch", "--quiet", "older")
    on(cli, 3).ok("check")
    assert bases(cli) == ["fixed"]

    repository.git("worktree", "add", "--quiet", "../theirs", "main")
    (tmp_path / "theirs/q.py").write_text(filters("=="))
    repository.git("-C", "../theirs", "commit", "-am", "Put it back")
    on(cli, 4).using(actor="teammate").within(tmp_path / "theirs").ok("check")

    assert bases(cli) == ["undone"]


@pytest.mark.parametrize("command", ["stash", "restore app.py"])
@pytest.mark.parametrize("found_by", ["hook", "check"])
def test_code_that_git_takes_away_is_not_fixed(cli, repository, found_by, command):
    add(cli, NO_PRINT)
    agent = Agent(on(cli, 1))
    if found_by == "hook":
        agent.writes("app.py", PRINTING)
    else:
        cli.write({"app.py": PRINTING})
        on(cli, 1).ok("check")

    repository.git(*command.split())
    on(cli, 2).ok("check")
    if found_by == "hook" or command == "stash":
        agent.edits("app.py", "True", "False")
        repository.commit({"app.py": PLAIN.replace("True", "False")})
        on(cli, 3).ok("check")

    assert [(f["correct"], f["obeyed"]) for f in cli.items("findings")] == [(None, False)]


@pytest.mark.parametrize(
    "restart", [("edit", "--pattern", "$A != None", "--language", "python"), ("demote",)]
)
def test_a_finding_from_before_the_trial_does_not_count_in_it(cli, repository, restart):
    rule, lenient = add(cli), cli.using(min_judgements=1)
    cli.write({"q.py": filters("==")})
    on(cli, 1).ok("check")
    cli.ok("rules", "promote", rule, "--reason", "We agreed.")
    change = partial(on(cli, 2).ok, "rules") if restart[0] == "demote" else on(cli, 2).change
    change(restart[0], rule, *restart[1:], "--reason", "We agreed.")

    on(lenient, 3).ok("findings", "judge", cli.only("findings")["id"], "true")

    after = report(on(lenient, 70), rule)
    assert (after["maturity_level"], after["true_findings"]) == ("experimental", 0)


def test_the_audit_names_the_agent_for_what_an_agent_did(cli, repository):
    as_agent(cli).ok("rules", "retire", add(cli), "--reason", "In my way.")

    assert cli.ok("audit", "--json").json["items"][0]["actor"] == "claude for maintainer"


def test_a_new_branch_hides_no_revert_and_a_stash_is_none(cli, repository):
    add(cli)
    repository.commit({"q.py": filters("==")})
    as_agent(on(cli, 1)).ok("check")
    cli.write({"q.py": filters("is")})
    as_agent(on(cli, 1)).ok("check")

    repository.git("stash")
    on(cli, 2).ok("check")
    assert bases(cli) == [None]
    repository.git("stash", "pop")
    on(cli, 3).ok("check")
    repository.git("switch", "--create", "feature")
    cli.write({"q.py": filters("==")})
    on(cli, 4).ok("check")

    assert bases(cli) == ["undone"]


def test_evaluate_takes_an_agents_fix_for_obedience_and_its_return_for_a_revert(pipeline):
    workspace = Workspace(pipeline, PROJECT, "maintainer")
    approved(pipeline)

    def sent(branch: str, agent: str | None) -> list[tuple[bool | None, bool]]:
        work = SentWork([Excerpt("ci.yml", f"on:\n  branch: {branch}\n")])
        evaluate(workspace, work, "shop", agent)
        pipeline.settle(PROJECT)
        return [(finding.correct, finding.obeyed) for finding in list_findings(workspace)[0]]

    assert sent("master", "claude") == [(None, False)]
    assert sent("main", "claude") == sent("main", None) == [(None, True)]
    assert sent("master", None) == [(False, True)]
