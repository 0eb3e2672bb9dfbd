"""The readers of corrections, against the standard library's writers."""

import csv
import io
import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

from hypothesis import given
from hypothesis import strategies as st

from rulewheel.errors import BadInputError
from rulewheel.text.decode import decode
from rulewheel_app.repo.text_files import UncheckableError, as_text
from rulewheel_app.sources.files.dates import parse_date
from rulewheel_app.sources.files.json_scanner import Nesting
from tests.app.sources.files.test_files import JSON_WRITERS, outline
from tests.support.seeded import seeded

AWKWARD = st.text('a é禁"\\,;|\t\n{}[]:#/', max_size=8)
VALUES = st.recursive(
    st.none() | st.integers() | AWKWARD,
    lambda values: st.lists(values) | st.dictionaries(AWKWARD, values),
    max_leaves=8,
)


@seeded
@given(st.lists(VALUES, max_size=3), st.sampled_from([None, 1]), st.integers(1, 7))
def test_the_scanner_finds_a_values_end_wherever_its_pieces_are_cut(value, indent, size) -> None:
    written = json.dumps(value, indent=indent)
    text, nesting = written + '], "x"]', Nesting()
    ends = ((at, nesting.find_end(text[at : at + size], 0)) for at in range(0, len(text), size))
    assert next(at + end for at, end in ends if end is not None) == len(written)


@seeded
@given(st.lists(VALUES, min_size=1, max_size=3), st.sampled_from(JSON_WRITERS))
def test_an_unknown_field_changes_nothing_whatever_it_holds(extras, write) -> None:
    rows = [{"extra": extra, "text": f"row {number}"} for number, extra in enumerate(extras)]
    assert outline(write(rows)) == [row["text"] for row in rows]


@seeded
@given(VALUES, st.data())
def test_a_line_that_is_cut_anywhere_costs_only_its_own_row(extra, data) -> None:
    line = json.dumps({"extra": extra, "text": "cut"})
    cut = line[: data.draw(st.integers(1, len(line) - 1))]
    assert outline(f'{{"text": "a"}}\n{cut}\n{{"text": "b"}}\n') == ["a", "!2", "b"]


@seeded
@given(
    st.lists(st.tuples(AWKWARD, AWKWARD), min_size=1, max_size=3),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["\r\n", "\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"]),
)
def test_a_table_reads_back_in_any_dialect(cells, delimiter, quoting, end, encoding) -> None:
    rows = [(note, f"<{text}>") for note, text in cells]
    table = io.StringIO()
    writer = csv.writer(table, delimiter=delimiter, quoting=quoting, lineterminator=end)
    writer.writerows([("note", "text"), *rows])
    assert outline(table.getvalue().encode(encoding)) == [text for _, text in rows]


ZONES = st.integers(-48, 56).map(lambda quarters: timezone(timedelta(minutes=15 * quarters)))
MOMENTS = st.datetimes(datetime(2002, 1, 1), datetime(2060, 1, 1), timezones=ZONES)  # noqa: DTZ001


@seeded
@given(MOMENTS.map(lambda moment: moment.replace(microsecond=0)))
def test_a_moment_reads_back_however_it_is_written(moment: datetime) -> None:
    utc = moment.astimezone(UTC)
    for text, order in [
        (moment.isoformat(), None),
        (format_datetime(moment), None),
        (f"{moment:%a %b %d %H:%M:%S %Y %z}", None),
        (f"{moment:%Y%m%dT%H%M%S%z}", None),
        (f"{moment:%Y-%m-%d %H:%M:%S %z}", None),
        (f"{moment:%a %b %d %Y %H:%M:%S GMT%z} (Local Time)", None),
        (f"{utc:%B %d, %Y %I:%M:%S %p}", None),
        (f"{utc:%d-%b-%y %H:%M:%S}", None),
        (f"{utc:%d.%m.%Y %H:%M:%S}", "dmy"),
        (f"{utc:%m/%d/%y %H:%M:%S}", "mdy"),
        (f"{moment.timestamp() * 1000:.0f}", None),
    ]:
        assert parse_date(text, order) == moment, text


DATE_PARTS = ["2024", "03", "15", "99", "0", "Mar", "PM", "UTC", "IST", "W", "٣", *"-/.:, TZ+"]


@seeded
@given(st.lists(st.sampled_from(DATE_PARTS), max_size=12).map("".join))
def test_any_text_is_a_moment_in_utc_or_is_refused(text: str) -> None:
    with suppress(BadInputError):
        assert parse_date(text, "dmy").tzinfo is UTC


@seeded
@given(
    st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=8),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.sampled_from([1, *range(64 * 1024 - 4, 64 * 1024)]),
)
def test_text_decodes_the_same_across_the_end_of_a_chunk(text, encoding, lead) -> None:
    whole = "a" * lead + text
    assert decode(whole.encode(encoding)) == whole


BYTES = [b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", b"\0", b"a", b"\r", b"\n", b"\x81", b"\xe9"]


@seeded
@given(st.lists(st.sampled_from(BYTES), max_size=10).map(b"".join))
def test_a_file_that_is_read_as_text_is_written_back_byte_for_byte(data: bytes) -> None:
    with suppress(UncheckableError):
        file = as_text(data)
        assert file is None or file.encoded(file.text) == data
