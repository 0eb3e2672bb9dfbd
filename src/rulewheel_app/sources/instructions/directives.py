"""The directives of instruction files, as corrections."""

from collections.abc import Iterator, Sequence

from pydantic import ValidationError

from rulewheel.domain.corrections import Correction, Directive
from rulewheel.domain.values import explain
from rulewheel.text.passages import directive_id
from rulewheel_app.sources.instructions.find_files import InstructionFile
from rulewheel_app.sources.rows import BadRow, Row

_LONGEST_UNDER = 1000


def directive_rows(files: Sequence[InstructionFile], repo: str | None) -> Iterator[Row | BadRow]:
    """Words that an earlier file has said of the same files, or of all, are read once."""
    said: set[tuple[tuple[str, ...], tuple[str, ...]]] = set()
    for file in files:
        for passage in file.passages:
            words = passage.words
            if said & {(words, file.scope), (words, ())}:
                continue
            said.add((words, file.scope))
            origin = f"{file.path}:{passage.line}"
            try:
                directive = Directive(
                    text=passage.text,
                    path=file.path,
                    line=passage.line,
                    under=" > ".join(" ".join(u.split()) for u in passage.under)[-_LONGEST_UNDER:],
                    scope=file.scope,
                )
            except ValidationError as error:
                yield BadRow(origin, explain(error), passage.text)
            else:
                id_ = directive_id(file.path, passage)
                yield Row(origin, Correction(content=directive, repo=repo), id_)
