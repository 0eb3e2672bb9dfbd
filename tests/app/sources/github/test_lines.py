from difflib import unified_diff

from hypothesis import given, settings
from hypothesis import strategies as st

from rulewheel.domain.corrections import DiffPair
from rulewheel.learning.splitting.diff_pairs import files_of
from rulewheel_app.sources.github.evaluated import patched
from rulewheel_app.sources.github.lines import TracedLine, hunks_between, rebased, texts

# What happens to each line of the base, and on which side.
EDITS = st.lists(
    st.tuples(st.sampled_from(["keep", "keep", "change", "drop", "add"]), st.booleans()),
    min_size=1,
    max_size=25,
)


def version(edits, sides):
    lines = []
    for number, (edit, side) in enumerate(edits):
        old, new = f"old_{number}\n", f"new_{number}\n"
        made = {"keep": [old], "change": [new], "drop": [], "add": [old, new, f"more_{number}\n"]}
        lines += made[edit if side in sides else "keep"]
    return lines


@settings(deadline=None, max_examples=60)
@given(EDITS)
def test_after_a_rebase_nothing_of_the_base_branch_is_left_to_correct(edits):
    old, ours, theirs, both = (version(edits, s) for s in ([], [True], [False], [True, False]))
    carried = texts(rebased([TracedLine(text) for text in ours], old, theirs, both))
    assert hunks_between(carried, both) == []


@settings(deadline=None, max_examples=60)
@given(EDITS)
def test_a_diff_gives_back_the_file_that_was_evaluated(edits):
    old, new = version(edits, []), version(edits, [True])
    if diff := "".join(unified_diff(old, new, "a/f.py", "b/f.py")):
        (patch,) = files_of(DiffPair(original_diff="", corrected_diff=diff))
        assert patched(old, patch) == new
