"""Rows of corrections, as `rulewheel ingest` takes them."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

Row = dict[str, str]

START = datetime(2025, 3, 1, 12, tzinfo=UTC)
MISTAKE = "from datetime import datetime\n\nstamp = datetime.utcnow()\n"
_NOUNS = ("invoice", "order", "refund", "ticket", "parcel", "coupon", "basket", "receipt")


def day(number: float) -> str:
    return (START + timedelta(days=number)).isoformat()


def change(lesson: str, number: int, wrong: str, right: str, **fields: str) -> Row:
    """One line of a small Python file, corrected. Each number has a file and a day of its own."""
    noun = _NOUNS[number % len(_NOUNS)]
    head = f"from datetime import UTC, datetime\n\n\ndef handle_{noun}({noun}):\n"
    before, after = (
        f"{head}    {line.replace('NOUN', noun)}\n    return {noun}\n" for line in (wrong, right)
    )
    place = {"id": f"{lesson}-{number}", "path": f"app/{lesson}_{number}.py"}
    return place | {"before": before, "after": after, "occurred_at": day(number)} | fields


def utcnow(number: int, **fields: str) -> Row:
    wrong, right = "NOUN.seen = datetime.utcnow()", "NOUN.seen = datetime.now(UTC)"
    return change("utcnow", number, wrong, right, **fields)


def timeout(number: int, **fields: str) -> Row:
    wrong, right = "requests.get(NOUN.url)", "requests.get(NOUN.url, timeout=10)"
    return change("timeout", number, wrong, right, **fields)


def utcnows(count: int = 3, first: int = 0, **fields: str) -> list[Row]:
    return [utcnow(number, **fields) for number in range(first, first + count)]


def preference(original: str = "pip", corrected: str = "uv") -> Row:
    pair = {"original": original, "corrected": corrected, "correction_type": "tool_preference"}
    return pair | {"id": f"{corrected}-over-{original}", "occurred_at": day(0)}


def remark(number: int, text: str = "Run the tests before committing.") -> Row:
    return {"id": f"remark-{number}", "text": text, "occurred_at": day(number)}


def mixed(rounds: int = 4) -> list[Row]:
    """Four lessons, interleaved."""
    return [preference(), *(row(n) for n in range(rounds) for row in (utcnow, timeout, remark))]


def lines(rows: Iterable[Row]) -> str:
    return "".join(json.dumps(row) + "\n" for row in rows)
