import pytest

from rulewheel.checks.kinds.table import check_from
from rulewheel.levels.compose import compose
from tests.app.hooks.agents import Agent, command_rule, guidance, rule

LATER = "2025-06-01T00:00:00Z"
NO_PNPM = {"kind": "forbid", "action": {"run": "pnpm"}, "stops": ["pnpm install"]}


def swap(name, old, new, **fields):
    return command_rule(old, new, **fields) | {"id": name}


def code(name, old, new, language="python", **fields):
    shape = {"language": language, "rule": {"pattern": old}, "fix": new}
    return rule(name, {"kind": "code", "rules": [shape]}, graduated=True, **fields)


def said(name, wrong, right):
    return guidance(name, examples=[{"wrong": wrong, "right": right}])


def composed(project=(), packs=(), personal=()):
    return compose(project, packs, personal, lambda r: r | {"check": check_from(r["check"])})


def standing(**levels):
    return [one.rule["id"] for one in composed(**levels) if one.in_force]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (swap("a", "npm", "pnpm"), swap("b", "npm", "bun")),
        (swap("a", "npm", "pnpm"), swap("b", "pnpm", "npm")),
        (swap("a", "npm", "pnpm"), swap("b", "npm install", "bun add")),
        (swap("a", "npm", "pnpm"), swap("b", "pnpm", "bun")),
        *(
            (swap("a", f"make{' x' * n}", "just"), swap("b", f"make{' x' * (n + 2)}", "task"))
            for n in (6, 7, 8, 20)
        ),
        (swap("a", "npm", "pnpm"), rule("b", NO_PNPM, graduated=True)),
        (said("a", "tabs", "spaces"), said("b", "spaces", "tabs")),
        (code("a", "dict()", "{}"), code("b", "{}", "dict()")),
        (code("a", "print($A)", "log($A)"), code("b", "print($A)", "echo($A)")),
    ],
)
def test_of_two_that_contradict_the_higher_level_wins_however_old(ours, theirs):
    theirs = theirs | {"approved_at": LATER}

    assert standing(project=[ours], personal=[theirs]) == ["a"]
    assert standing(project=[ours], packs=[theirs]) == ["a"]
    assert standing(packs=[ours], personal=[theirs]) == ["a"]
    assert standing(project=[theirs], personal=[ours]) == ["b"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (swap("a", "npm", "pnpm"), swap("b", "npm", "pnpm")),
        (swap("a", "npm", "pnpm"), swap("b", "npm install", "pnpm add")),
        (swap("a", "npm", "pnpm", scope=["web/**"]), swap("b", "npm", "bun", scope=["api/**"])),
        (code("a", "f($A)", "g($A)"), code("b", "g($A)", "f($A)", "javascript")),
    ],
)
def test_rules_that_can_both_be_followed_both_stand(one, other):
    assert standing(project=[one], personal=[other]) == ["a", "b"]


def test_a_rule_gives_way_only_where_the_other_holds():
    web = swap("a", "npm", "pnpm", scope=["web/**"])
    own = composed(project=[web], personal=[swap("b", "npm", "bun")])[1]

    assert (own.in_force, own.scope) == (True, ("!web/**",))
    assert "gives way to project rule a in web/**" in own.conflict


def test_within_a_level_two_that_contradict_never_both_rewrite_or_block():
    older, newer = code("a", "dict()", "{}"), code("b", "{}", "dict()", approved_at=LATER)
    chain = [swap("a", "npm", "yarn"), swap("b", "yarn", "pnpm")]

    assert standing(project=[older, newer]) == ["b"]
    assert standing(project=[older, newer | {"shadow": True}]) == ["a", "b"]
    assert standing(project=chain) == ["a", "b"]


def test_of_two_opposites_one_gives_way_even_if_only_one_has_a_word():
    def literal(name, old, new):
        check = {"kind": "code", "phrases": [{"text": old, "fix": new}]}
        return rule(name, check, graduated=True)

    older, newer = literal("a", "[]", "[] as const"), literal("b", "[] as const", "[]")

    assert standing(project=[older, newer | {"approved_at": LATER}]) == ["b"]


def test_the_hook_and_check_agree_on_which_of_two_rules_holds_and_say_so_once(shop):
    agent = Agent(shop)
    agent.follows(code("a", "dict()", "{}"), code("b", "{}", "dict()", approved_at=LATER))

    assert "rule a gives way to project rule b" in agent.send("SessionStart")["systemMessage"]
    assert "systemMessage" not in Agent(shop).send("SessionStart")
    assert agent.writes("a.py", "x = {}\n").decision == "deny"
    assert agent.writes("a.py", "x = dict()\n").decision != "deny"
    assert "gives way" in shop.ok("check", "a.py").stderr
