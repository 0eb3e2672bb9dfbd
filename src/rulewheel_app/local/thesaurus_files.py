"""Thesaurus files, and the copy of each project's latest."""

import os
import shutil
from pathlib import Path

from rulewheel.errors import BadInputError, WrongCallError
from rulewheel.ids import content_id
from rulewheel.text import jsonc
from rulewheel.text.decode import decode
from rulewheel.thesaurus.document import Thesaurus, thesaurus_from

_KEPT = "thesauri"


def latest_file(home: Path, project: str) -> Path:
    return home / _KEPT / f"{content_id(project)}.json"


def read_thesaurus(file: Path) -> Thesaurus:
    try:
        text = decode(file.read_bytes())
    except OSError as error:
        raise WrongCallError(f"cannot read {file}: {error.strerror}") from error
    try:
        document = jsonc.parse(text)
        return thesaurus_from(document and document.value)
    except BadInputError as error:
        raise BadInputError(f"{file}: {error}") from error


def write_thesaurus(thesaurus: Thesaurus, file: Path) -> None:
    """All at once, since `replace` may be reading it."""
    data = thesaurus.as_json().encode(errors="backslashreplace")
    if file.exists() and not file.is_file():  # such as /dev/stdout
        file.write_bytes(data)
        return
    real = file.resolve()
    private = real.parent.name == _KEPT  # the home's copy has what nobody has approved
    real.parent.mkdir(0o700 if private else 0o777, parents=True, exist_ok=True)
    draft = real.with_name(f".{real.name}.{os.getpid()}")
    try:
        draft.touch(0o600 if private else 0o666)
        draft.write_bytes(data)
        if real.exists():
            shutil.copymode(real, draft)
        draft.replace(real)
    except OSError as error:
        raise WrongCallError(f"cannot write {file}: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)
