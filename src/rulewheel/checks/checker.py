"""Running the active checks on one file's text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from rulewheel.checks.allowance import Allowance
from rulewheel.checks.checklist import Checklist
from rulewheel.checks.code.literal_places import is_excused
from rulewheel.checks.findings import ActiveCheck, Finding, covers, in_host, languages_of
from rulewheel.checks.fixes.fixer import Fixer
from rulewheel.checks.hit import Hit
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.checks.managed_block import managed_lines
from rulewheel.checks.new_violations import Violation, besides, introduced, violations_at
from rulewheel.checks.snippets import snippet_of
from rulewheel.checks.suppression import Suppressions
from rulewheel.ids import content_id
from rulewheel.syntax.embedded_code import is_host, parts_of
from rulewheel.syntax.languages import language_in
from rulewheel.syntax.source import Source

_LEAD_CHARS = 200
_ByCheck = dict[int, list[Violation]]


class Version(NamedTuple):
    """A file as it once was, under the name that it had then."""

    path: str
    text: str


class Past(NamedTuple):
    """What a file's violations are not new to. `merged` has the two ends of others' changes."""

    own: Version | None = None
    merged: Sequence[tuple[Version | None, Version | None]] = ()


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
        languages = languages_of(path, start)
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
        return [i for scope, indices in readers if covers(scope, path, language) for i in indices]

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


def _position(finding: Finding) -> tuple[int, int, str]:
    return finding.line, finding.column, finding.check.id


def _sources(version: Version, language: str | None) -> list[Source]:
    """Of a host, the parts in that language. If there are none it may have changed dialect."""
    if not is_host(version.path):
        return [Source(version.text, language_in(*version))] if version.text else []
    parts = parts_of(*version)
    same = [part for part in parts if part.language == language]
    return [Source(part.text, part.language) for part in same or parts if language or same]
