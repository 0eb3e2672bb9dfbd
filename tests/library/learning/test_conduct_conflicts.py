import pytest

from rulewheel.domain.rules import RuleContent
from rulewheel.learning.comparing.clashes import Clash
from rulewheel.learning.comparing.conflicts import Rivals, conflict, duplicate, refinement
from rulewheel.learning.validity import as_proposed


def rule(scope=(), statement="Follow this.", **check) -> RuleContent:
    return as_proposed(RuleContent(statement=statement, scope=scope, check=check))


def forbid(run: str, allows: str = "ls", scope=(), **fields) -> RuleContent:
    return rule(scope, kind="forbid", action={"run": run}, stops=[run], allows=[allows], **fields)


def require(before: str, *needs: str) -> RuleContent:
    episodes = {"stops": [before], "allows": [[needs[0], before]]}
    return rule(kind="require", before={"run": before}, needs={"run": list(needs)}, **episodes)


def rewrite(old: str, new: str) -> RuleContent:
    return rule(kind="command", command=old, rewrite=new)


def writing(glob: str, file: str) -> RuleContent:
    return rule(kind="forbid", action={"write": glob}, stops=[{"write": file}], allows=["ls"])


LOG = {"write": "CHANGELOG.md"}
LOGGED = rule(
    kind="require",
    before={"commit": {}},
    needs=LOG,
    stops=["git commit -m x"],
    allows=[[LOG, "git commit -m x"]],
)


@pytest.mark.parametrize(
    ("one", "other", "clash"),
    [
        (rewrite("npm", "pnpm"), forbid("pnpm"), Clash.STOPS_OUR_CURE),
        (rewrite("npm", "pnpm"), forbid("pnpm publish"), Clash.STOPS_OUR_CURE),
        (forbid("pnpm"), rewrite("npm", "pnpm"), Clash.CURE_IS_STOPPED),
        (require("git push", "npm test"), forbid("npm"), Clash.STOPS_OUR_CURE),
        (require("git push", "npm test"), rewrite("npm", "pnpm"), Clash.STOPS_OUR_CURE),
        (LOGGED, writing("*.md", "README.md"), Clash.STOPS_OUR_CURE),
        (require("make lint", "make test"), require("make test", "make lint"), Clash.OPPOSITE),
        (forbid("npm", "pnpm i"), forbid("pnpm", "npm i"), Clash.OPPOSITE),
    ],
)
def test_a_rule_that_stops_what_another_asks_for_conflicts_with_it(one, other, clash):
    assert conflict(one, other) is clash
    assert Rivals([other]).of(one.model_copy(update={"statement": "Plain words."})) == [0]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (rewrite("npm", "pnpm"), forbid("npm")),
        (require("git push", "npm test", "pnpm test"), forbid("npm")),
        (require("git push", "npm test"), forbid("npm", ask=True)),
        (require("git push", "npm test"), rewrite("npm test", "npm test --ci")),
        (require("git push", "make test"), require("git push", "make lint")),
        (require("git push", "make test"), require("make test", "make build")),
        (require("git push", "make test"), forbid("git push -f", "git push")),
        (forbid("git push"), forbid("git push -f", "git push")),
        (forbid("npm", "pnpm i", ["web/**"]), forbid("pnpm", "npm i", ["api/**"])),
        (LOGGED, writing("gen/", "gen/a.py")),
    ],
)
def test_rules_that_can_both_be_followed_neither_conflict_nor_repeat(one, other):
    assert [conflict(one, other), conflict(other, one), duplicate(one, other)] == [None] * 3


def test_the_same_rule_in_another_spelling_is_a_duplicate():
    short, long = forbid("git push -f", "git push"), forbid("git push --force", "git push origin")
    assert duplicate(short, long) == "already stops the same actions"


def test_a_narrower_rule_refines_a_wider_one():
    narrow, wide = forbid("git push -f", "git push"), forbid("git push")
    assert refinement(narrow, wide) == "a wider rule stops all its episodes"
    assert refinement(wide, narrow) is None
    assert refinement(require("git push", "make test"), require("git push", "make lint")) is None


@pytest.mark.parametrize("lenient", [require("git push", "npm test"), forbid("git push", ask=True)])
def test_a_ban_is_no_special_case_of_a_rule_with_a_way_past(lenient):
    assert refinement(forbid("git push -f", "git push"), lenient) is None
    assert duplicate(forbid("git push"), lenient) is None


def test_a_rule_about_finishing_can_be_compared_with_others():
    edit = {"write": "a.py"}
    episodes = {"stops": [[edit, "finish"]], "allows": [[edit, "pytest", "finish"]]}
    tested = rule(kind="require", before="finish", needs={"run": "pytest"}, **episodes)
    assert conflict(tested, forbid("git push")) is None
    assert conflict(tested, forbid("pytest")) == Clash.STOPS_OUR_CURE
    assert duplicate(tested, tested)
