"""What holds for every pattern on conduct, whatever it names."""

import re
import shlex

from hypothesis import given, settings
from hypothesis import strategies as st

from rulewheel.checks.conduct.episodes import breach_in
from rulewheel.checks.conduct.pattern_language import ACTIONS, MODIFIERS
from rulewheel.checks.kinds.forbid import Forbid
from rulewheel.checks.kinds.require import Require
from rulewheel.errors import BadInputError
from tests.support.seeded import seeded

EPISODES = [
    *("git switch -c a && git add . && git commit -m a", "gh pr create -t a", "rm -r a/", "finish"),
    *({"write": "a/b.py", "content": "a\n"}, {"read": "~/a"}, {"tool": "a"}),
]
pieces = st.sampled_from([*"a *|!/~[(\\'\"{,$#\0é=", "git ", "-f", "**", "A=1 ", "\n", "\udce9"])
texts = st.lists(pieces, max_size=4).map("".join)
keys = st.sampled_from(["message", "subject", "paths", "title", "not", 1])
values = st.recursive(
    texts | st.sampled_from([None, True, -1, 3, 0.5]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=2),
    max_leaves=3,
)
patterns = st.builds(
    lambda verb, value, more: {verb: value} | more,
    st.sampled_from(list(ACTIONS)),
    texts | values,
    st.dictionaries(st.sampled_from(list(MODIFIERS)), texts | values, max_size=1),
)
OPTIONS = ("--force", "-q", "--mode=fast")
arguments = st.lists(st.sampled_from([*OPTIONS, "--forced", "--mode=slow"]), unique=True)
AROUND = ("{}", "sudo -u ci {}", "CI=1 npx {} 2>&1 | tail", "cd web && timeout 9 {}", "echo $({})")
atoms = st.sampled_from(
    ["a", "B", "ab", "ß", "[ab]", r"\d", ".", r"\.", "(a|Bc)", "(?:ab)", "(?i:b)"]
)
regexes = st.builds(
    lambda flags, ways: flags + "|".join("".join(way) for way in ways),
    st.sampled_from(["", "(?i)"]),
    st.lists(
        st.lists(
            st.builds(str.__add__, atoms, st.sampled_from(["", "", "?", "*", "+", "{0,2}"])),
            min_size=1,
            max_size=3,
        ),
        min_size=1,
        max_size=2,
    ),
)


def stops(action, episode) -> bool:
    return breach_in(Forbid(action).conduct(), episode) is not None


@settings(seeded, max_examples=400)
@given(patterns)
def test_any_pattern_is_refused_by_its_field_or_is_explained_and_runs(pattern) -> None:
    try:
        explanation = Forbid(pattern).explanation()
    except BadInputError as error:
        explanation = str(error)
    else:
        for episode in EPISODES:
            assert stops([pattern, {"run": "absent"}], episode) == stops(pattern, episode)
    assert explanation.startswith(("`action`: ", "An agent may not "))


@seeded
@given(st.sets(st.sampled_from(OPTIONS), min_size=1), arguments, st.sampled_from(AROUND), st.data())
def test_with_and_without_divide_the_commands_wherever_the_options_stand(
    named, present, around, data
) -> None:
    cut = data.draw(st.integers(0, len(present)))
    command = around.format(" ".join(["tool", *present[:cut], "deploy", *present[cut:]]))
    has_one = not named.isdisjoint(present)

    assert stops({"run": "tool deploy", "with": sorted(named)}, command) == has_one
    assert stops({"run": "tool deploy", "without": sorted(named)}, command) != has_one
    assert stops({"run": " ".join(["tool deploy", *named])}, command) == (named <= {*present})
    assert not stops({"run": "tool deploy"}, f"echo {shlex.quote(command)}")


@settings(seeded, max_examples=300)
@given(regexes, st.text("abABcß1.", min_size=1, max_size=5))
def test_a_condition_holds_where_python_finds_it_and_its_negation_elsewhere(regex, text) -> None:
    is_found, commit = bool(re.search(regex, text)), f"git commit -m '{text}'"

    assert stops({"commit": {"message": regex}}, commit) == is_found
    assert stops({"commit": {"message": {"not": regex}}}, commit) != is_found


STEPS = {
    "edit": {"write": "src/a.py", "content": "x"},
    "edit by a command": "echo x >> src/a.py",
    "pass": "CI=1 npm test",
    "fail": {"run": "npm test", "exit": 1},
    "hide": "npm test || true",
    "other": {"write": "README.md", "content": "npm test"},
}


@seeded
@given(st.lists(st.sampled_from(list(STEPS)), max_size=6))
def test_a_gate_is_open_only_after_a_pass_with_no_edit_or_failure_since(names) -> None:
    check = Require({"run": "git push"}, {"run": "npm test"}, since={"write": "src/**"})
    telling = [name for name in names if name not in ("other", "hide")]

    breach = breach_in(check.conduct(), [*map(STEPS.get, names), "git push"])

    assert (breach is None) == (telling[-1:] == ["pass"])
