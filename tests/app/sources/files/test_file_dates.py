import io
import json
from datetime import UTC, datetime

import pytest

from rulewheel_app.sources.files.dates import DateOrder
from rulewheel_app.sources.files.reader import read_rows
from rulewheel_app.sources.rows import Row


def read_date(value: object, order: DateOrder | None = None) -> datetime | str | None:
    """The row's date, or the reason why it is a bad row."""
    data = json.dumps({"text": "no", "occurred_at": value}).encode()
    [row] = read_rows(io.BytesIO(data), "f", date_order=order)
    return row.occurred_at if isinstance(row, Row) else row.reason


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-15T09:30:00Z",
        "2024-03-15t09:30:00z",
        "2024-03-15 09:30",
        "2024-03-15T10:30:00.000000000+01:00",
        "2024-03-15T10:30:00+01:00[Europe/Paris]",
        "2024-03-15 10:30:00 +0100",
        "2024-03-15 10:30:00 +0100 CET",
        "2024-03-15 09:30:00 UTC",
        "20240315T093000Z",
        "20240315093000",
        "2024-W11-5T09:30",
        "2024-075T09:30",
        "2024/3/15 9:30",
        "Fri, 15 Mar 2024 04:30:00 EST",
        "Fri Mar 15 11:30:00 2024 +0200",
        "Fri Mar 15 2024 10:30:00 GMT+0100 (Central European Standard Time)",
        "March 15th, 2024 at 9:30\u202fAM",
        "15-Mar-24 09:30",
        "15.03.2024 09:30",
        "3/15/24 9:30 AM",
        "1710495000",
        1710495000,
        1710495000.0,
        1710495000000,
        45366.395833333,
    ],
)
def test_every_spelling_names_the_same_moment(value: object) -> None:
    assert read_date(value) == datetime(2024, 3, 15, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize("value", ["01/02/2024", "1.2.2024 10:00", "24-03-15"])
def test_an_ambiguous_date_is_refused_with_the_value_and_the_flag(value: str) -> None:
    assert f"'{value}' is ambiguous: pass --date-order" in str(read_date(value))


def test_the_date_order_settles_an_ambiguous_date_and_leaves_iso_alone() -> None:
    assert read_date("01/02/2024", "dmy") == datetime(2024, 2, 1, tzinfo=UTC)
    assert read_date("01/02/2024", "mdy") == datetime(2024, 1, 2, tzinfo=UTC)
    assert read_date("2024-01-02", "dmy") == datetime(2024, 1, 2, tzinfo=UTC)


def test_a_date_against_the_given_order_is_refused() -> None:
    assert "does not fit --date-order mdy" in str(read_date("15/03/2024", "mdy"))


def test_a_two_digit_year_has_a_fixed_century() -> None:
    assert read_date("15 Mar 69") == datetime(2069, 3, 15, tzinfo=UTC)
    assert read_date("15 Mar 70") == datetime(1970, 3, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    "value",
    [
        *("yesterday", "Friday", "09:30", "March 15", "March 2024", "2024-03", 2024, 0, -1, True),
        *("2024-13-01", "2024-02-30", "1969-12-31", "0001-01-01T00:00+05:00", "9" * 400),
        "2024-03-15 09:30 IST",
        "2024-03-15 09:30 +99:00",
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_partial_or_impossible_date_is_refused(value: object) -> None:
    assert str(read_date(value)).startswith("occurred_at: ")
