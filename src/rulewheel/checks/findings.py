"""Running the active checks on one file's text."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial

from rulewheel.checks.checklist import Checklist
from rulewheel.checks.code.literal_places import is_excused
from rulewheel.checks.fixes.fixer import Fixer
from rulewheel.checks.hit import Fix, Hit
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.checks.kinds.protocol import Check
from rulewheel.checks.managed_block import managed_lines
from rulewheel.checks.new_violations import Violation, introduced, violations_at
from rulewheel.checks.scope import in_scope
from rulewheel.checks.snippets import Snippet, snippet_of
from rulewheel.checks.suppression import Suppressions
from rulewheel.ids import content_id
from rulewheel.syntax.languages import EXTENSIONS, language_in, language_of
from rulewheel.syntax.source import Source

_LEAD_CHARS = 200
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
        language = language_in(path, start)
        return self.check.reads(language) and _covers(self.scope, path, language)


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

    @property
    def blocks(self) -> bool:
        check = self.check
        return check.blocks and not (check.shadow or check.pending or self.suppressed or self.asks)

    def id_in(self, repo: str | None) -> str:
        """As verdicts and judgements name it."""
        return _finding_id(repo, self.fingerprint)

    def fix(self) -> Fix | None:
        return self.fixer.alone() if self.fixer else None


def find_findings(
    checks: Iterable[ActiveCheck], path: str, text: str, earlier: str | None = None
) -> list[Finding]:
    """In order of position, the suppressed included. Given `earlier`, only the new ones.

    `path` is relative to the repository, with forward slashes.
    """
    return Checker(checks).find(path, text, earlier)


class Checker:
    """For many files: it studies each check once."""

    def __init__(self, checks: Iterable[ActiveCheck]) -> None:
        self._checks = tuple(checks)
        self._ids = [each.id for each in self._checks]
        self._readers = cache(self._readers_by_scope)
        self._checklist = cache(partial(Checklist, [each.check for each in self._checks]))

    def ids_for(self, path: str, start: str = "") -> set[str]:
        """Of the checks that apply to the file."""
        return {self._ids[index] for index in self._chosen(path, language_in(path, start))}

    def find(self, path: str, text: str, earlier: str | None = None) -> list[Finding]:
        """As `find_findings`."""
        if not (chosen := self._chosen(path, language := language_in(path, text))):
            return []
        now, before = _File(path, text, language), _File(path, earlier or "", language)
        checklist = self._checklist(now.source.language)
        hits = checklist.hits(chosen, now.source)
        old_hits = checklist.hits(list(hits), before.source) if earlier else {}
        findings: list[Finding] = []
        for index, found in hits.items():
            check = self._checks[index]
            old = before.violations(check, old_hits.get(index, []))
            findings += _findings_of(check, now, now.violations(check, found), old)
        managed = managed_lines(path, text) if findings else ()
        findings = [found for found in findings if found.line not in managed]
        return sorted(findings, key=lambda found: (found.line, found.column, found.check.id))

    def _chosen(self, path: str, language: str | None) -> list[int]:
        readers = self._readers(language).items()
        return [i for scope, indices in readers if _covers(scope, path, language) for i in indices]

    def _readers_by_scope(self, language: str | None) -> dict[tuple[str, ...], list[int]]:
        readers: dict[tuple[str, ...], list[int]] = {}
        for index, each in enumerate(self._checks):
            if each.check.reads(language):
                readers.setdefault(each.scope, []).append(index)
        return readers


class _File:
    """What the checks share. Nothing is parsed until one needs it."""

    def __init__(self, path: str, text: str, language: str | None) -> None:
        self.path = path
        self.source = source = Source(text, language)
        # One copy of a line, however many findings a minified file has on it.
        self.line = cache(lambda number: source.line(number).removesuffix("\r"))
        self._suppressions = Suppressions(source)

    def identity(self, violation: Violation) -> tuple[str, str]:
        """What is flagged, and what leads up to it on its line. A comment after it is no part."""
        line, column = self.source.position(violation.hit.start)
        lead = self.line(line)[max(0, column - 1 - _LEAD_CHARS) : column - 1]
        return "".join(lead.split()), violation.text

    def violations(self, check: ActiveCheck, hits: list[Hit]) -> list[Violation]:
        suppressed = partial(self._suppressions.cover, (check.id, check.proposal_id))
        place = self.source, self.path, check.statement, bool(check.scope)
        if isinstance(check.check, CodeCheck) and check.check.phrases:
            hits = [hit for hit in hits if not is_excused(hit, *place)]
        return violations_at(hits, self.source, suppressed)


def _findings_of(
    check: ActiveCheck, now: _File, present: list[Violation], old: list[Violation]
) -> Iterator[Finding]:
    new = introduced(present, old) if old else present
    # The old ones are numbered first, so that a new copy never takes an old one's identity.
    occurrences: Counter[tuple[str, str]] = Counter()
    if len(new) < len(present):
        occurrences.update(map(now.identity, present))
        occurrences.subtract(map(now.identity, new))
    for violation in new:
        hit, source, identity = violation.hit, now.source, now.identity(violation)
        line, column = source.position(hit.start)
        end_line, end_column = source.position(hit.end)
        fixable = hit.make_fix is not None
        yield Finding(
            check=check,
            path=now.path,
            repo_path=now.path,
            line=line,
            column=column,
            end_line=end_line,
            end_column=end_column,
            line_text=now.line(line),
            fingerprint=content_id(check.id, now.path, identity, occurrences[identity]),
            suppressed=violation.suppressed,
            fixable=fixable,
            snippet=snippet_of(hit, source),
            fixer=Fixer(hit, source) if fixable else None,
        )
        occurrences[identity] += 1


def _covers(scope: tuple[str, ...], path: str, language: str | None) -> bool:
    is_script = language is not None and not language_of(path)
    return in_scope(scope, path, EXTENSIONS[language][0] if language and is_script else "")
