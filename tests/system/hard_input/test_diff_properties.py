"""The readers of diffs and patches, against difflib."""

from contextlib import suppress
from difflib import unified_diff

from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from rulewheel.domain.corrections import DiffPair
from rulewheel.errors import BadInputError
from rulewheel.learning.splitting.diff_pairs import files_of
from rulewheel_app.agents.patches import writes_in
from rulewheel_app.checking.excerpts import excerpts_of
from rulewheel_app.repo.git import run_git
from rulewheel_app.sources.history.hunks import applied, read_hunks
from tests.support.repository import Repository
from tests.support.seeded import seeded

# Lines of code that look like a diff's own, once a mark stands before them.
LINES = st.sampled_from(["a", "b", "", " ", "-- a", "++ b", "@@ c", "diff d", "\\ e", "f\x0cg"])
FILES = st.lists(LINES, max_size=7)
MARKS = [
    "--- a",
    "+++ b",
    '+++ "\\',
    "+++ /dev/null",
    "@@",
    "@@ -0,0 +1 @@",
    "diff ",
    "+x",
    "-y",
    "",
]
MARKS += ["*** Add File: a", "*** Update File: a", "*** Delete", "*** End of File", "\\"]
NOISE = st.lists(st.sampled_from(MARKS), max_size=8).map("\n".join)


def diff_of(old: list[str], new: list[str], context: int = 99) -> str:
    return "\n".join(unified_diff(old, new, "a/f", "b/f", n=context, lineterm="")) + "\n"


def text_of(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


@seeded
@example(["-- a", "a"], ["++ b", "a", "a"], 0)
@given(FILES, FILES, st.sampled_from([0, 1, 3]))
def test_each_added_line_of_a_diff_is_checked_under_its_own_number(old, new, context) -> None:
    diff = diff_of(old, new, context)
    added = [
        (excerpt.path, excerpt.first_line + number - 1, excerpt.text.split("\n")[number - 1])
        for excerpt in excerpts_of(diff)
        for number in excerpt.added
    ]
    assert all((path, text) == ("f", new[number - 1]) for path, number, text in added)
    assert len(added) == sum(line.startswith("+") for line in diff.split("\n")[2:])


def test_a_miscounted_hunk_does_not_swallow_the_next_file() -> None:
    diff = "".join(f"--- a/{name}\n+++ b/{name}\n@@ -1,2 +1,2 @@\n-x\n+y\n" for name in "fg")
    assert [excerpt.path for excerpt in excerpts_of(diff)] == ["f", "g"]


@seeded
@example(["-- a"], [], ["++ b"])
@given(FILES, FILES, FILES)
def test_two_diffs_give_the_agents_file_and_the_persons(base, agents, persons) -> None:
    agents = [*agents, "the agent's own"]
    assume(persons != base)
    for start in (base, agents):
        pair = DiffPair(original_diff=diff_of(base, agents), corrected_diff=diff_of(start, persons))
        [change] = files_of(pair)
        assert (change.path, change.before, change.after) == (
            "f",
            text_of(agents),
            text_of(persons),
        )


@seeded
@given(st.lists(LINES, min_size=1, max_size=7), st.lists(LINES, min_size=1, max_size=7))
def test_a_patch_of_codex_gives_the_file_that_it_describes(old, new) -> None:
    body = "\n".join(diff_of(old, new).split("\n")[3:])
    [write] = writes_in(f"*** Begin Patch\n*** Update File: f\n@@\n{body}*** End Patch\n")
    assert write.applied(text_of(old)) == text_of(new)


def test_the_hunks_of_two_versions_turn_one_into_the_other(repository: Repository) -> None:
    def blob(lines: list[str]) -> str:
        (repository.path / "f").write_bytes("".join(lines).encode())
        return run_git(repository.path, "hash-object", "-w", "f").decode().strip()

    @settings(seeded, max_examples=25)
    @given(FILES, FILES, st.sampled_from([[], ["unended"]]))
    def holds(old, new, last) -> None:
        before, after = [f"{line}\n" for line in old], [f"{line}\n" for line in new] + last
        hunks = read_hunks(repository.path, blob(before), blob(after), before, after)
        assert applied(before, hunks) == "".join(after)

    holds()


@seeded
@given(NOISE, NOISE)
def test_any_jumble_of_marks_is_read_or_refused(one: str, other: str) -> None:
    with suppress(BadInputError):
        assert all(excerpt.added for excerpt in excerpts_of(one, "f"))
    with suppress(BadInputError):
        changes = files_of(DiffPair(original_diff=one, corrected_diff=other))
        assert all(change.before != change.after for change in changes)
    assert all(isinstance(write.applied(other), str | None) for write in writes_in(one))
