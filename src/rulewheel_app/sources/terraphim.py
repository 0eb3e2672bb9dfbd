"""Terraphim's `correction-*.md` files: front matter, then an original and a corrected text."""

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from rulewheel.domain.corrections import Correction, Preference
from rulewheel.domain.values import explain
from rulewheel.errors import BadInputError, WrongCallError
from rulewheel.ids import content_id
from rulewheel.text.decode import decode
from rulewheel_app.repo.text_files import UncheckableError, read_file
from rulewheel_app.sources.files.dates import parse_date
from rulewheel_app.sources.rows import BadRow, Row

_FRONT_MATTER = re.compile(r"^---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
# Not YAML: values are written unquoted, whatever they hold.
_FIELD = re.compile(r"^([\w -]+):(.*)$", re.MULTILINE)
_HEADING = re.compile(
    r"^ {0,3}#{1,6}[ \t]*(original|corrected|context)[ \t:#]*$", re.IGNORECASE | re.MULTILINE
)
_FENCED = re.compile(r"(`{3,}|~{3,})[^`\n]*\n(.*?)\n[ \t]*\1[ \t]*$", re.DOTALL | re.MULTILINE)
_QUOTED = re.compile(r"(``(?= ).*?(?<= )``|`.*?`)[ \t]*(?:\n\s*\n|\n(?=#|<!--)|\Z)", re.DOTALL)


def correction_files(folder: Path) -> list[Path]:
    """At any depth, so that a repository's `.terraphim` will do."""
    if not folder.is_dir():
        raise WrongCallError(f"no such folder: {folder}")
    named = (f for f in folder.rglob("*") if re.fullmatch(r"(?i)correction-.*\.md", f.name))
    return sorted(file for file in named if not file.is_dir())


def read_corrections(files: list[Path]) -> Iterator[Row | BadRow]:
    for file in files:
        text = ""
        try:
            text = re.sub(r"\r\n?", "\n", decode(read_file(file)))
            yield _row(str(file), text)
        except (BadInputError, UncheckableError) as error:
            yield BadRow(str(file), str(error), text[:4096])
        except ValidationError as error:
            yield BadRow(str(file), explain(error), text[:4096])


def _row(origin: str, text: str) -> Row:
    if not (front := _FRONT_MATTER.search(text)):
        raise BadInputError("it has no front matter between two lines of ---")
    fields = {_name(name): _value(value) for name, value in _FIELD.findall(front[1])}
    if fields.get("type", "correction").lower() != "correction":
        raise BadInputError(f"its type is {fields['type']!r}, not correction")
    parts = _HEADING.split(text[front.end() :])
    # Reversed, so that the first stands: the context may quote a heading.
    sections = dict(zip(map(str.lower, parts[-2::-2]), parts[::-2], strict=False))
    original, corrected = (_code(sections, name) for name in ("original", "corrected"))
    kind = _name(fields.get("correction_type", "")).replace("_", "-")[:100] or "other"
    correction = Correction(
        content=Preference(original=original, corrected=corrected, correction_type=kind),
        reacted_to=sections.get("context", "").strip()[:2000] or None,
        conversation=fields.get("session_id") or None,
    )
    said_at = parse_date(fields["captured_at"], None) if fields.get("captured_at") else None
    # With the pair, so that a file that is edited counts again, and a moved one does not.
    own = fields.get("id") or content_id(Path(origin).name, str(said_at))
    return Row(
        origin, correction, f"{own[:100]}-{content_id(original, corrected, kind)[:8]}", said_at
    )


def _name(written: str) -> str:
    return re.sub(r"[ -]+", "_", written.strip().lower())


def _value(written: str) -> str:
    quoted = re.match(r"""\s*(["'])(.*)\1\s*(?:#.*)?$""", written)
    return quoted[2] if quoted else re.sub(r"\s#.*", "", written).strip()


def _code(sections: dict[str, str], name: str) -> str:
    text = sections.get(name, "").strip()
    if fenced := _FENCED.match(text):
        text = fenced[2]
    elif quoted := _QUOTED.match(text):
        ticks = 2 if quoted[1].startswith("`` ") else 1
        text = quoted[1][ticks:-ticks]
    if not text.strip():
        raise BadInputError(f"it has no text under ## {name.title()}")
    if "\ufffd" in text:
        raise BadInputError(f"the text under ## {name.title()} has bytes that cannot be decoded")
    return text.strip()
