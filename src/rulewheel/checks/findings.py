"""An active check, the files that it applies to, and a place that it flagged."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from rulewheel.checks.fixes.fixer import Fixer
from rulewheel.checks.hit import Fix
from rulewheel.checks.kinds.protocol import Check
from rulewheel.checks.scope import in_scope
from rulewheel.checks.snippets import Snippet
from rulewheel.ids import content_id
from rulewheel.syntax.embedded_code import Part, is_host, parts_of
from rulewheel.syntax.languages import EXTENSIONS, HOSTS, language_in, language_of
from rulewheel.syntax.source import Source

# Reporting, judging and recording each ask for it.
_finding_id = lru_cache(maxsize=65_536)(content_id)


@dataclass(frozen=True)
class ActiveCheck:
    """A rule's check, or a pending proposal's: that one has no `rule_id`."""

    rule_id: str | None
    proposal_id: str
    statement: str
    severity: str
    scope: tuple[str, ...]
    check: Check = field(hash=False)
    shadow: bool
    blocks: bool

    @property
    def id(self) -> str:
        return self.rule_id or self.proposal_id

    @property
    def pending(self) -> bool:
        return self.rule_id is None

    def applies_to(self, path: str, start: str = "") -> bool:
        """Whether it could flag anything in this file, told from no more than its `start`."""
        return any(
            self.check.reads(language) and covers(self.scope, path, language)
            for language in languages_of(path, start)
        )


class Embedded(NamedTuple):
    """Where a finding is in the `code` that a notebook or a component holds."""

    code: str
    line: int
    end_line: int
    cell: str  # as in "cell 2, line 1", for a notebook


@dataclass(frozen=True)
class Finding:
    """A place that a check flagged. Lines and columns count characters from 1.

    `path` is for showing, and `repo_path` is relative to the repository. The end is exclusive.
    `fixer` is there when the check offers a fix. It keeps the file's tree alive.
    One about conduct has a `cure`, and may stand at no file but at a place such as `(command)`.
    """

    check: ActiveCheck
    path: str
    repo_path: str
    line: int
    column: int
    end_line: int
    end_column: int
    line_text: str
    fingerprint: str
    suppressed: bool
    fixable: bool
    snippet: Snippet | None = None
    fixer: Fixer | None = field(default=None, compare=False, repr=False)
    cure: str = ""
    asks: bool = False  # its rule leaves the matter to a person
    in_a_file: bool = True
    embedded: Embedded | None = field(default=None, compare=False, repr=False)

    @property
    def blocks(self) -> bool:
        check = self.check
        return check.blocks and not (check.shadow or check.pending or self.suppressed or self.asks)

    def id_in(self, repo: str | None) -> str:
        """As verdicts and judgements name it."""
        return _finding_id(repo, self.fingerprint)

    def fix(self) -> Fix | None:
        return self.fixer.alone() if self.fixer else None


def in_host(finding: Finding, part: Part, code: Source, whole: Source) -> Finding:
    """One that was found in a part's `code`, at its place in the `whole` file."""
    start = code.offset(finding.line, finding.column)
    end = code.offset(finding.end_line, finding.end_column)
    number, top = part.cell_at(start)
    cell = f"cell {number}, line {finding.line - code.position(top)[0] + 1}" * part.in_json
    line, column = whole.position(part.in_file(start))
    end_line, end_column = whole.position(part.in_file(end, is_end=True))
    embedded = Embedded(part.text, finding.line, finding.end_line, cell)
    return replace(
        finding,
        line=line,
        column=column,
        end_line=end_line,
        end_column=end_column,
        embedded=embedded,
    )


def languages_of(path: str, text: str) -> set[str | None]:
    """Without a host's text, those that are usual in it."""
    if not is_host(path):
        return {language_in(path, text)}
    if not text:
        return {None, *HOSTS["." + path.rpartition(".")[2].lower()]}
    return {None, *(part.language for part in parts_of(path, text, is_excerpt=True))}


def covers(scope: tuple[str, ...], path: str, language: str | None) -> bool:
    is_script = language is not None and not language_of(path)
    return in_scope(scope, path, EXTENSIONS[language][0] if language and is_script else "")
