import csv
import gzip
import io
import json
import tracemalloc
from collections.abc import Callable, Mapping, Sequence

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from rulewheel.domain.corrections import DiffPair, FileChange, Preference, Remark
from rulewheel.errors import BadInputError
from rulewheel.limits import MAX_DATA_DEPTH, MAX_ROW_BYTES
from rulewheel_app.sources.files.reader import read_rows
from rulewheel_app.sources.rows import BadRow, Row

Fields = Mapping[str, object]
Writer = Callable[[Sequence[Fields]], str]


def as_lines(rows: Sequence[Fields]) -> str:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def as_array(rows: Sequence[Fields]) -> str:
    return json.dumps(rows)


def as_pretty_array(rows: Sequence[Fields]) -> str:
    return json.dumps(rows, indent=2, ensure_ascii=False)


def as_pretty_objects(rows: Sequence[Fields]) -> str:
    return "\n".join(json.dumps(row, indent=2) for row in rows)


def as_table(rows: Sequence[Fields], delimiter: str = ",") -> str:
    table = io.StringIO()
    columns = list(dict.fromkeys(key for row in rows for key in row))
    writer = csv.DictWriter(table, columns, delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return table.getvalue()


JSON_WRITERS = [as_lines, as_array, as_pretty_array, as_pretty_objects]
WRITERS: list[Writer] = [*JSON_WRITERS, as_table]
MIXED: list[Fields] = [
    {"id": 1, "path": "src\\a.py", "before": '  f("é", [1])\n{\n', "after": "", "repo": "shop"},
    {"original_diff": "-a\n+b\n", "corrected_diff": "-a\n+c\n", "path": "b.py"},
    {"original": "npm", "corrected": "pnpm", "correction_type": "tool", "author": "Zoë"},
    {"text": "use uv; not pip", "occurred_at": "2024-03-15", "reacted_to": "pip install x"},
]


def read(data: str | bytes) -> list[Row | BadRow]:
    return list(read_rows(io.BytesIO(data.encode() if isinstance(data, str) else data), "f"))


def good(data: str | bytes) -> list[Row]:
    rows = read(data)
    assert [row for row in rows if isinstance(row, BadRow)] == []
    return [row for row in rows if isinstance(row, Row)]


def meaning(data: str | bytes) -> list[object]:
    return [(row.id, row.occurred_at, row.correction) for row in good(data)]


def outline(data: str | bytes) -> list[str]:
    """Each remark's text, and `!` with the line of each bad row."""
    return [
        f"!{row.origin[2:]}" if isinstance(row, BadRow) else row.correction.content.text
        for row in read(data)
    ]


def reason(data: str | bytes) -> str:
    [bad] = [row for row in read(data) if isinstance(row, BadRow)]
    return bad.reason


@pytest.mark.parametrize("write", WRITERS)
def test_every_format_holds_every_form(write: Writer) -> None:
    rows = good(write(MIXED))
    assert [row.correction.content for row in rows] == [
        FileChange(path="src/a.py", before='  f("é", [1])\n{\n', after=""),
        DiffPair(original_diff="-a\n+b\n", corrected_diff="-a\n+c\n", path="b.py"),
        Preference(original="npm", corrected="pnpm", correction_type="tool"),
        Remark(text="use uv; not pip"),
    ]
    assert [row.id for row in rows] == ["1", None, None, None]
    assert rows[0].correction.repo == "shop"
    assert rows[2].correction.author == "Zoë"
    assert rows[3].correction.reacted_to == "pip install x"


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_line_ends_and_encodings_change_no_row(write: Writer, line_end: str, encoding: str) -> None:
    assert read(write(MIXED).replace("\n", line_end).encode(encoding)) == read(write(MIXED))


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("top", ["", "sep={}\n", "Text\n\n[2024] corrections, by hand\n", "\n\n"])
def test_a_table_is_found_under_titles_with_any_delimiter(delimiter: str, top: str) -> None:
    table = top.format(delimiter) + as_table(MIXED, delimiter) + f"\n{delimiter * 3}\n"
    assert meaning(table) == meaning(as_lines(MIXED))


@pytest.mark.parametrize("write", WRITERS)
def test_a_markdown_fence_around_the_file_is_skipped(write: Writer) -> None:
    assert meaning(f"```data\n{write(MIXED)}\n```\n") == meaning(write(MIXED))


@pytest.mark.parametrize("write", WRITERS)
def test_the_case_and_spacing_of_keys_do_not_matter(write: Writer) -> None:
    rows = [{key.replace("_", " ").title(): value for key, value in row.items()} for row in MIXED]
    assert meaning(write(rows)) == meaning(write(MIXED))


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        ('\n{"text":"a"}\n\n{"text":"b"}', [2, 4]),
        ('[\n {\n  "text": "a"\n },\n\n {"text": "b"}, {"text": "c"}\n]', [2, 6, 6]),
        ('title\ntext,id\n"a\nb",1\n\nc,2', [3, 6]),
    ],
)
def test_the_origin_is_the_line_where_the_row_starts(data: str, lines: list[int]) -> None:
    assert [row.origin for row in good(data)] == [f"f:{line}" for line in lines]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ('{"text":"a"}\n{"text":"cut\n{"text":"b"}', "a !2 b"),
        ('{"text":"a"}\n{"text":\n  {"text":"b"}\nnonsense\n[1,2]\n7', "a !2 b !4 !5 !6"),
        ('{"text":"say "}" now"}\n{"text":"b"}', "!1 b"),
        ('xt":"cut"}\n{"text":"a"}', "!1 a"),
        ('// note\n{"text":"a",},\n# note\n{"text":"b"}', "a b"),
        ('{"text":"a",\n "id":1}{"text":"b"}\n\ufeff{"text":"c"}', "a b c"),
        ('[{"text":"a"},7,"x",null,{"text":oops},{"text":"b"},]', "a !1 !1 !1 !1 b"),
        ('[\n {\n  "text": "cut }\n },\n {\n  "text": "b"\n }\n]', "!2 b"),
        ('[\n {\n  "text": "a"\n ,\n {\n  "text": "b"\n }\n]', "!2 b"),
        ('[\n{\n"text": "a",\n"x": [\n{\n"text": "inner"\n}\n]\n}\n]', "a"),
        ('[{"text":"a"}]\n[{"text":"b"}]', "a b"),
        ('[{"text":"a"},\n', "a !1"),
        ('text,id\na,1\n"cut,2\nb,3\n"c",4', "a !3 b c"),
        ('text,id\n"say "no"\nplease",1\nb,2', "!2 !3 b"),
        ("text,id\nuse uv, not pip,1\nb,2,,\ntext,id\nc", "!2 b c"),
        ("text\na,b\n", "a,b"),
        ('id, text\n1, "a,b"\n', "a,b"),
    ],
)
def test_good_rows_go_on_around_bad_ones(data: str, expected: str) -> None:
    assert outline(data) == expected.split()


def test_an_array_that_cannot_be_followed_says_that_the_rest_was_not_read() -> None:
    data = '[{"text":"a"},{"text":"b},{"text":"c"}]'
    assert outline(data) == ["a", "!1"]
    assert reason(data).endswith("the rest of the file was not read")


@pytest.mark.parametrize("write", [as_lines, as_pretty_array, as_table])
def test_a_stray_byte_sets_aside_only_its_row(write: Writer) -> None:
    data = write([{"text": "é"}, {"text": "@"}, {"text": "ü"}]).encode().replace(b"@", b"\xff")
    assert outline(data)[::2] == ["é", "ü"]
    assert "encoding" in reason(data)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"path": "a", "before": "x\r\n", "after": "x\n"}, "nothing changed"),
        ({"path": "a", "before": "", "after": ""}, "nothing changed"),
        ({"original": "npm", "corrected": "npm"}, "nothing changed"),
        ({"before": "x", "after": "y"}, "path: is missing"),
        ({"path": "a", "before": "x", "text": "no"}, "after: is missing"),
        ({"original": "npm", "corrected": ""}, "corrected: must not be empty"),
        ({"text": 7}, "text: must be text"),
        ({"text": "a", "Text": "b"}, "text: given twice"),
        ({"text": "a", "id": [1]}, "id: "),
        ({"text": " ", "note": "x"}, "no correction"),
    ],
)
def test_a_bad_row_names_its_cause(fields: Fields, cause: str) -> None:
    assert reason(json.dumps(fields)).startswith(cause)


def test_null_empty_and_unknown_fields_are_absent() -> None:
    row = '{"text":"a","id":null,"repo":"","author":NaN,"occurred_at":" ","before":null,"x":{}}'
    assert meaning(row) == meaning('{"text":"a"}')


def test_a_numeric_id_keeps_every_digit() -> None:
    rows = good('{"text":"a","id":12345678901234567890123}\n{"text":"a","id":7.0}')
    assert [row.id for row in rows] == ["12345678901234567890123", "7"]


@pytest.mark.parametrize(
    ("paths", "path"),
    [(["a\\b.py"], "a/b.py"), ("a.py", "a.py"), ('["a.py"]', "a.py"), (["a", "b"], None)],
)
def test_a_diff_takes_its_path_from_a_list_of_one(paths: object, path: str | None) -> None:
    fields = {"original_diff": "+a", "corrected_diff": "+b", "file_paths": paths, "repository": "r"}
    [row] = good(json.dumps(fields))
    assert row.correction.content == DiffPair(original_diff="+a", corrected_diff="+b", path=path)
    assert row.correction.repo == "r"


def test_a_row_that_fills_two_forms_keeps_both() -> None:
    [row] = good('{"text":"why","path":"a","before":"x","after":"y"}')
    assert row.correction.content == FileChange(path="a", before="x", after="y")
    assert row.correction.reacted_to is None
    assert row.others == (Remark(text="why"),)


def test_lone_surrogates_and_nuls_become_storable() -> None:
    assert outline(r'{"text":"a\ud83d\u0000b"}') == ["a\ufffdb"]


@pytest.mark.parametrize("data", ["", "\n \n", "\ufeff", "[]", "[\n]\n", "text,id\n"])
def test_an_empty_file_yields_nothing(data: str) -> None:
    assert read(data) == []


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04\x14\x00\x06\x00", "save it as CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "save it as CSV"),
        (gzip.compress(b'{"text":"a"}', mtime=0), "gzip"),
        (bytes(range(256)), "binary"),
        (b'file,old,new\na.c,"f()\n{\n}",x\n', "header"),
    ],
)
def test_an_unusable_file_is_refused_by_name_and_cause(data: bytes, cause: str) -> None:
    with pytest.raises(BadInputError, match=f"^f is .*{cause}"):
        read(data)


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize("shift", range(3))
def test_a_large_value_full_of_escapes_is_read_whole(write: Writer, shift: int) -> None:
    before = "x" * shift + '\\"}' * 100_000
    [row] = good(write([{"path": "a", "before": before, "after": ""}]))
    assert row.correction.content == FileChange(path="a", before=before, after="")


@pytest.mark.parametrize("write", [as_lines, as_array, as_table])
def test_an_oversized_row_is_skipped_without_being_held(write: Writer) -> None:
    small = write([{"text": "a"}, {"text": "@\n,"}, {"text": "b"}]).encode()
    data = small.replace(b"@", b"x" * (4 * MAX_ROW_BYTES))
    tracemalloc.start()
    first, bad, last = outline(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (first, bad[0], last) == ("a", "!", "b")
    assert peak < 3 * MAX_ROW_BYTES


@pytest.mark.parametrize("write", JSON_WRITERS)
@pytest.mark.parametrize("depth", [MAX_DATA_DEPTH, 100_000])
def test_a_row_nested_too_deeply_is_a_bad_row(write: Writer, depth: int) -> None:
    data = write([{"text": "a", "x": "@"}, {"text": "b"}])
    too_deep = data.replace('"@"', "[" * depth + "]" * depth)
    assert "nested more than" in reason(too_deep)
    assert outline(too_deep)[1:] == ["b"]
    deepest = "[" * (MAX_DATA_DEPTH - 1) + "]" * (MAX_DATA_DEPTH - 1)
    assert outline(data.replace('"@"', deepest)) == ["a", "b"]


@pytest.mark.parametrize("write", WRITERS)
def test_the_first_row_comes_before_the_file_is_read(write: Writer) -> None:
    source = io.BytesIO(write([{"text": "a" * 1000}] * 10_000).encode())
    assert isinstance(next(read_rows(source, "f")), Row)
    assert source.tell() < 5_000_000


code = st.text(st.sampled_from("ab é禁\n\t\"',;|\\{}[]:#"), max_size=30)


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.tuples(code, code), min_size=1, max_size=4), st.sampled_from(WRITERS))
def test_any_code_survives_any_format(pairs: list[tuple[str, str]], write: Writer) -> None:
    changes = [FileChange(path="a", before=old, after=f"{new}!") for old, new in pairs]
    rows = good(write([change.model_dump() for change in changes]))
    assert [row.correction.content for row in rows] == changes


@seed(2)
@settings(max_examples=500, deadline=None, database=None)
@given(st.sampled_from(WRITERS), st.integers(0, 600), st.integers(0, 20), st.binary(max_size=4))
def test_damage_anywhere_is_reported_and_never_crashes(
    write: Writer, at: int, length: int, noise: bytes
) -> None:
    data = write(MIXED).encode()
    try:
        rows = read(data[:at] + noise + data[at + length :])
    except BadInputError:
        return
    for row in rows:
        text = row.reason + row.text if isinstance(row, BadRow) else repr(row.correction)
        assert b"\0" not in text.encode()
