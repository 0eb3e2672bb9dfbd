"""Dates as people and programs write them. Nothing is guessed, or filled in from today."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from typing import Literal

from dateutil import parser

from rulewheel.errors import BadInputError
from rulewheel.text.redaction import redact

DateOrder = Literal["dmy", "mdy"]

_MAX_CHARS = 100
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
# By the number of digits: seconds, milliseconds, microseconds, nanoseconds.
_TICKS_PER_SECOND = {9: 1, 10: 1, 13: 10**3, 16: 10**6, 19: 10**9}
_NUMBER = re.compile(r"(\d+)(?:[.,]\d+)?", re.ASCII)
_ISO_DAY = re.compile(r"\d{4}(?:-\d\d-\d\d|\d{4}|-?W\d\d-?\d|-?\d{3})(?:[T ]|$)")
_YEAR_FIRST = re.compile(r"\d{4}([-/.])\d\d?\1\d\d?(?!\d)|\d{8}")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_MONTH_NAME = re.compile(r"(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")
# dateutil reads GMT+1 as POSIX does, with the sign reversed; and a name after an offset is noise.
_ZONE_NOISE = re.compile(
    r"(?:GMT|UTC)(?=[+-]\d)|(?<=[ TC][+-]\d{4}) (?:\(.*\)|[A-Z]{3,5})$|(?<=:\d\d)\[[\w/+-]+\]$"
)
_ZONE_HOURS = {
    "UT": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6,
    "PST": -8, "PDT": -7, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9,
}  # fmt: skip


def parse_date(written: str, order: DateOrder | None) -> datetime:
    """The moment that `written` names; without a zone it is UTC. Raises BadInputError."""
    try:
        if len(written) > _MAX_CHARS:
            raise ValueError(written)
        text = " ".join(_ZONE_NOISE.sub("", written).split())
        moment = _from_number(text) or _from_iso(text) or _from_words(text, order)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except _UnclearDateError as error:
        raise BadInputError(f"{_shown(written)} {error}") from error
    except (ValueError, ArithmeticError) as error:
        advice = "write it as 2024-01-31T09:30:00Z"
        raise BadInputError(f"{_shown(written)} is not a full date: {advice}") from error


class _UnclearDateError(Exception):
    """Says what is unclear, to follow the value in a message."""


def _shown(written: str) -> str:
    return repr(redact(written[: 10 * _MAX_CHARS])[:_MAX_CHARS])


def _from_number(text: str) -> datetime | None:
    if not (number := _NUMBER.fullmatch(text)):
        return None
    digits, amount = len(number[1]), Decimal(text.replace(",", "."))
    if digits in _TICKS_PER_SECOND:
        return _EPOCH + timedelta(microseconds=int(amount * 10**6 / _TICKS_PER_SECOND[digits]))
    if digits == 5:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(amount * 86_400))
    if digits in (8, 12, 14):
        return parser.isoparse(f"{text[:8]}T{text[8:] or '00'}")
    raise ValueError(text)


def _from_iso(text: str) -> datetime | None:
    if _ISO_DAY.match(text):
        with suppress(ValueError):
            return parser.isoparse(text)
    return None


def _from_words(text: str, order: DateOrder | None) -> datetime:
    if year_first := _YEAR_FIRST.match(text):
        # Alone, dateutil would read 2024-13-01 as the 13th of January.
        parts = re.split(r"[-/.]", year_first[0])
        parser.isoparse("-".join(part.zfill(2) for part in parts))
    elif year_last := _YEAR_LAST.search(text):
        text = text.replace(year_last[0], _in_iso_order(year_last, order), 1)
    elif not _MONTH_NAME.search(text):
        raise ValueError(text)
    # A part that the text lacks comes from the default, and so differs between the two.
    one, other = (
        _PARSER.parse(text, default=default, tzinfos=_zone)
        for default in (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC))
    )
    if one != other:
        raise ValueError(text)
    return one


def _in_iso_order(date: re.Match[str], order: DateOrder | None) -> str:
    first, second, year = int(date[1]), int(date[3]), _full_year(int(date[4]))
    if order is None:
        may_start_with_year = date[2] == "-" and len(date[4]) == 2
        if may_start_with_year or (first != second and max(first, second) <= 12):
            raise _UnclearDateError("is ambiguous: pass --date-order dmy or --date-order mdy")
    day, month = (
        (first, second) if order == "dmy" or (not order and first > 12) else (second, first)
    )
    if month > 12:
        raise _UnclearDateError(f"does not fit --date-order {order}" if order else "has no month")
    return f"{year:04}-{month:02}-{day:02}"


def _full_year(year: int) -> int:
    return year if year >= 100 else year + (1900 if year >= 70 else 2000)


def _zone(name: str | None, offset: int | None) -> tzinfo:
    if offset is not None or name is None:
        return timezone(timedelta(seconds=offset or 0))
    if name not in _ZONE_HOURS:
        raise _UnclearDateError("names an unknown or ambiguous zone: give an offset such as +05:30")
    return timezone(timedelta(hours=_ZONE_HOURS[name]))


class _FixedCentury(parser.parserinfo):
    """dateutil would pick the century nearest to today."""

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if century_specified else _full_year(year)


_PARSER = parser.parser(_FixedCentury())
