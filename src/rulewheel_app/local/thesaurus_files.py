"""Thesaurus files, and the copy of each project's latest."""

from pathlib import Path

from rulewheel.errors import BadInputError, WrongCallError
from rulewheel.ids import content_id
from rulewheel.text import jsonc
from rulewheel.text.decode import decode
from rulewheel.thesaurus.document import Thesaurus, thesaurus_from
from rulewheel_app.local.private_files import write_bytes
from rulewheel_app.repo.text_files import UnfixableError, replace_file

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
    # The home's copy has what nobody has approved. A file that exists keeps its mode and link.
    if file.parent.name == _KEPT and not (file.exists() or file.is_symlink()):
        write_bytes(str(file), data)
    elif file.exists() and not file.is_file():  # such as /dev/stdout
        file.write_bytes(data)
    else:
        file.resolve().parent.mkdir(parents=True, exist_ok=True)
        try:
            replace_file(file, None, data)
        except UnfixableError as error:
            raise WrongCallError(f"{file}: {error}") from error
