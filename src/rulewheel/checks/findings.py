"""Running the active checks on one file's text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from itertools import islice
from typing import NamedTuple

from rulewheel.checks.allowance import Allowance
from rulewheel.checks.checklist import Checklist
from rulewheel.checks.code.literal_places import is_excused
from rulewheel.checks.fixes.fixer import Fixer
from rulewheel.checks.hit import Fix, Hit
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.checks.kinds.protocol import Check
from rulewheel.checks.managed_block import managed_lines
from rulewheel.checks.new_violations import Violation, besides, introduced, violations_at
from rulewheel.checks.scope import in_scope
from rulewheel.checks.snippets import Snippet, snippet_of
from rulewheel.checks.suppression import Suppressions
from rulewheel.ids import content_id
from rulewheel.syntax.embedded_code import Part, is_host, parts_of
from rulewheel.syntax.languages import EXTENSIONS, HOSTS, language_in, language_of
from rulewheel.syntax.source import Source

_LEAD_CHARS = 200
_ByCheck = dict[int, list[Violation]]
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
            self.check.reads(language) and _covers(self.scope, path, language)
            for language in _languages(path, start)
        )


class Version(NamedTuple):
    """A file as it once was, under the name that it had then."""

    path: str
    text: str


class Past(NamedTuple):
    """What a file's violations are not new to. `merged` has the two ends of others' changes."""

    own: Version | None = None
    merged: Sequence[tuple[Version | None, Version | None]] = ()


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


def find_findings(
    checks: Iterable[ActiveCheck], path: str, text: str, earlier: Past | str | None = None
) -> list[Finding]:
    """In order of position, the suppressed included. Given `earlier`, only the new ones.

    `path` is relative to the repository, with forward slashes.
    """
    return Checker(checks).find(path, text, earlier)


class Checker:
    """For many files: it studies each check once.

    Given the `most` findings to make for a check, it also keeps to an `Allowance`. If that runs out
    it `is_partial`: what it finds is still new, but there may be more.
    """

    def __init__(self, checks: Iterable[ActiveCheck], most: int | None = None) -> None:
        self._most = most
        self.is_partial = False
        self._checks = tuple(checks)
        self._ids = [each.id for each in self._checks]
        self._readers = cache(self._readers_by_scope)
        self._checklist = cache(partial(Checklist, [each.check for each in self._checks]))

    def ids_for(self, path: str, start: str = "") -> set[str]:
        """Of the checks that apply to the file."""
        languages = _languages(path, start)
        return {self._ids[index] for one in languages for index in self._chosen(path, one)}

    def find(
        self, path: str, text: str, earlier: Past | str | None = None, is_excerpt: bool = False
    ) -> list[Finding]:
        """As `find_findings`. An excerpt is some lines of a file."""
        past = Past(Version(path, earlier)) if isinstance(earlier, str) else earlier or Past()
        if not is_host(path):
            findings = self.find_in(path, Source(text, language_in(path, text)), past)
            managed = managed_lines(path, text) if findings else ()
            return [found for found in findings if found.line not in managed]
        whole, seen, findings = Source(text, None), Counter[str](), []
        for part in parts_of(path, text, is_excerpt):
            code = Source(part.text, part.language)
            for found in self.find_in(path, code, past):
                key, repeats = found.fingerprint, seen[found.fingerprint]
                seen[key] += 1  # each part numbers its equal violations from zero
                own = replace(found, fingerprint=content_id(key, repeats)) if repeats else found
                findings.append(in_host(own, part, code, whole))
        return sorted(findings, key=_position)

    def find_in(self, path: str, source: Source, past: Past) -> list[Finding]:
        """In a file's text, or in one part of a host's. Positions are those of `source`."""
        now = _File(path, source)
        present, _ = self._violations(now, self._chosen(path, source.language))
        old = self._inherited(past, source.language, set(present)) if present else {}
        if old is None:
            return []
        findings = (
            finding
            for index, own in present.items()
            for finding in islice(
                _findings_of(self._checks[index], now, own, old.get(index, [])), self._most
            )
        )
        return sorted(findings, key=_position)

    def _inherited(self, past: Past, language: str | None, wanted: set[int]) -> _ByCheck | None:
        """A violation is old only where its rule held: a move may bring it into a scope.

        None if the allowance ran out, since an old one could then pass for new.
        """
        whole = []

        def of(version: Version | None) -> _ByCheck:
            found: _ByCheck = {}
            for source in _sources(version, language) if version else ():
                assert version
                chosen = [i for i in self._chosen(version.path, source.language) if i in wanted]
                violations, is_whole = self._violations(_File(version.path, source), chosen)
                whole.append(is_whole)
                for index, own in violations.items():
                    found.setdefault(index, []).extend(own)
            return found

        old = of(past.own)
        for start, end in past.merged:
            before = of(start)
            for index, own in of(end).items():
                known = old.setdefault(index, [])
                known += besides(introduced(own, before.get(index, [])), known)
        return old if all(whole) else None

    def _violations(self, file: "_File", chosen: list[int]) -> tuple[_ByCheck, bool]:
        """And whether they are all."""
        source = file.source
        allowance = Allowance() if self._most else None
        hits = self._checklist(source.language).hits(chosen, source, allowance) if chosen else {}
        found = {index: file.violations(self._checks[index], own) for index, own in hits.items()}
        ran_out = bool(allowance and allowance.ran_out)
        self.is_partial |= ran_out
        return found, not ran_out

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

    def __init__(self, path: str, source: Source) -> None:
        self.path = path
        self.source = source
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


def _position(finding: Finding) -> tuple[int, int, str]:
    return finding.line, finding.column, finding.check.id


def _sources(version: Version, language: str | None) -> list[Source]:
    """Of a host, the parts in that language. If there are none it may have changed dialect."""
    if not is_host(version.path):
        return [Source(version.text, language_in(*version))] if version.text else []
    parts = parts_of(*version)
    same = [part for part in parts if part.language == language]
    return [Source(part.text, part.language) for part in same or parts if language or same]


def _languages(path: str, text: str) -> set[str | None]:
    """Without a host's text, those that are usual in it."""
    if not is_host(path):
        return {language_in(path, text)}
    if not text:
        return {None, *HOSTS["." + path.rpartition(".")[2].lower()]}
    return {None, *(part.language for part in parts_of(path, text, is_excerpt=True))}


def _covers(scope: tuple[str, ...], path: str, language: str | None) -> bool:
    is_script = language is not None and not language_of(path)
    return in_scope(scope, path, EXTENSIONS[language][0] if language and is_script else "")
