import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulewheel.domain.corrections import DiffPair, FileChange
from rulewheel.errors import BadInputError
from rulewheel.learning.splitting.edits import split
from rulewheel.learning.splitting.trim_file import trimmings
from rulewheel.limits import MAX_EDITS_PER_CORRECTION
from rulewheel.syntax.source import Source
from rulewheel.text.sequences import differences


def edits_of(before, after, path="a.py"):
    return [(e.wrong, e.right) for e in split(FileChange(path=path, before=before, after=after))]


def test_unrelated_changes_on_neighbouring_lines_are_separate_edits():
    assert edits_of("a = x == None\nlimit = 3\n", "a = x is None\nlimit = 40\n") == [
        ("a = x == None", "a = x is None"),
        ("limit = 3", "limit = 40"),
    ]


def test_two_lessons_on_one_line_are_separate_edits():
    assert edits_of("var same = a == b;\n", "const same = a === b;\n", "a.js") == [
        ("var same = a == b;", "const same = a == b;"),
        ("var same = a == b;", "var same = a === b;"),
    ]


def test_code_that_moves_between_statements_makes_one_edit():
    before = "def f():\n    total = g(1)\n    return total\n"

    assert edits_of(before, "def f():\n    return g(1)\n") == [
        ("total = g(1)\nreturn total", "return g(1)")
    ]


def test_an_added_import_belongs_to_the_edit_that_needs_it():
    before = "import os\n\nhome = os.path.expanduser('~')\nsize = 1\n"
    after = "import os\nfrom pathlib import Path\n\nhome = Path.home()\nsize = 2\n"

    edits = split(FileChange(path="a.py", before=before, after=after))

    assert [edit.imports for edit in edits] == [("from pathlib import Path",), ()]


def test_the_same_change_in_many_places_is_one_edit():
    assert len(edits_of("a == None\nb.c == None\n", "a is None\nb.c is None\n")) == 1


def test_layout_quotes_and_trailing_commas_are_no_edit():
    assert edits_of("f('a', b)\n", 'f(\n    "a",\n    b,\n)\n') == []


HEADER = "--- a/app.py\n+++ b/app.py\n"


@pytest.mark.parametrize(
    ("original", "corrected"),
    [
        pytest.param(
            HEADER + "@@ -1,1 +1,2 @@\n def f(x):\n+    print(x)\n",
            HEADER + "@@ -1,1 +1,2 @@\n def f(x):\n+    log.info(x)\n",
            id="against the same base",
        ),
        pytest.param(
            HEADER + "@@ -1,1 +1,2 @@\n def f(x):\n+    print(x)\n",
            HEADER + "@@ -1,2 +1,2 @@\n def f(x):\n-    print(x)\n+    log.info(x)\n",
            id="one on top of the other",
        ),
        pytest.param(
            HEADER + "@@ -9,7 +9,70 @@\n def f(x):\n+    print(x)\n",
            HEADER + "@@ -9,7 +9,70 @@\r\n def f(x):\r\n+    log.info(x)\r\n",
            id="with stale counts and CRLF",
        ),
        pytest.param("+print(x)", "+log.info(x)", id="with no headers"),
    ],
)
def test_a_pair_of_diffs_gives_the_edit_between_them(original, corrected):
    (edit,) = split(DiffPair(original_diff=original, corrected_diff=corrected))

    assert (edit.wrong, edit.right) == ("print(x)", "log.info(x)")


def test_text_that_is_no_diff_is_refused():
    with pytest.raises(BadInputError, match="neither diff"):
        split(DiffPair(original_diff="hello", corrected_diff="goodbye"))


def test_a_trimmed_file_still_parses_and_holds_the_same_edit():
    methods = "".join(f"    def m{n}(self):\n        return {n} == None\n\n" for n in range(300))
    before = f"import os\n\n\nclass Big:\n{methods}"
    change = FileChange(path="a.py", before=before, after=before.replace("150 ==", "150 is"))

    small = next(trimmings(change))

    assert len(small.before) < len(before) / 20
    assert Source.of_file("a.py", small.before).syntax_errors == 0
    assert edits_of(small.before, small.after) == [("return 150 == None", "return 150 is None")]


@settings(derandomize=True)
@given(st.lists(st.integers(0, 5)), st.lists(st.integers(0, 5)))
def test_the_differences_of_two_sequences_turn_one_into_the_other(old, new):
    patched = list(old)
    for a, b, c, d in reversed(differences(old, new)):
        patched[a:b] = new[c:d]

    assert patched == new


SOUP = st.lists(st.sampled_from([*"ab1(){}[],.:;=\"'#é \n", "if ", "    ", "import ", "//"])).map(
    "".join
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(SOUP, SOUP, st.sampled_from(["a.py", "a.ts", "a.go", "a.rs", "a.java", "a.txt"]))
def test_any_two_texts_split_into_edits_that_lie_within_them(before, after, path):
    for edit in split(FileChange(path=path, before=before, after=after)):
        assert 0 <= edit.old_span[0] <= edit.old_span[1] <= len(before)
        assert 0 <= edit.new_span[0] <= edit.new_span[1] <= len(after)
        assert edit.features


def test_a_coloured_diff_reads_like_a_plain_one():
    coloured = "\x1b[1m--- a/x.py\x1b[m\n\x1b[1m+++ b/x.py\x1b[m\n\x1b[32m+{}(x)\x1b[m\n"
    pair = DiffPair(original_diff=coloured.format("print"), corrected_diff=coloured.format("log"))

    assert [(e.path, e.wrong, e.right) for e in split(pair)] == [("x.py", "print(x)", "log(x)")]


def test_only_the_first_edits_of_a_vast_correction_are_kept():
    before, after = (f"f({', '.join(f'{name}{n}' for n in range(1500))});" for name in "ab")

    assert len(edits_of(before, after, "a.js")) == MAX_EDITS_PER_CORRECTION


def test_fewer_edits_are_kept_of_a_large_file():
    before, after = (f"f({', '.join(f'{name}{n}' for n in range(150))});" for name in "ab")
    rest = f"\n// {'x' * 200_000}"

    assert len(edits_of(before + rest, after + rest, "a.js")) == 20


def test_two_lines_in_turn_give_the_one_edit_that_was_made():
    assert edits_of("a(1)\nb(2)\n" * 500, "a(1)\nc(2)\n" * 500) == [("b(2)", "c(2)")]


@pytest.mark.parametrize("between", [" ", "\n"])
def test_a_rewrite_of_thousands_of_statements_is_one_edit_in_words(between):
    before = between.join(f"f({n});" for n in range(5000))

    (edit,) = split(FileChange(path="a.js", before=before, after="g();"))

    assert (edit.form, edit.wrong[:5], edit.right) == ("text", "f(0);", "g();")
