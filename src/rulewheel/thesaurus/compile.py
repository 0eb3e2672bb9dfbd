"""From tool preferences to a thesaurus, with a word on each that did not go in as it was."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from rulewheel.actions.command_match import words_of
from rulewheel.actions.rewrite_command import Rewriter, Swaps
from rulewheel.text.redaction import REDACTED, redact
from rulewheel.thesaurus.document import COMPILED, Thesaurus, ThesaurusEntry, key_of


@dataclass(frozen=True)
class Candidate:
    """`refusal` says why it must not compile, and `rejected` that a person decided so."""

    origin: str
    old: str
    new: str
    said_at: datetime
    refusal: str | None = None
    rejected: bool = False

    @property
    def pair(self) -> tuple[str, str]:
        return key_of(self.old), key_of(self.new)


@dataclass(frozen=True)
class CompileNote:
    origin: str
    original: str
    corrected: str
    reason: str


@dataclass(frozen=True)
class Compilation:
    thesaurus: Thesaurus
    compiled: int
    left_out: list[CompileNote]
    chains: list[CompileNote]


@dataclass(frozen=True)
class _Sourced:
    entry: ThesaurusEntry
    origin: str
    curated: bool

    def note(self, reason: str) -> CompileNote:
        return CompileNote(self.origin, redact(self.entry.old), redact(self.entry.new), reason)

    def __str__(self) -> str:
        return f"`{self.entry.old}` -> `{self.entry.new}` ({self.origin})"


def compile_thesaurus(candidates: Iterable[Candidate], curated: Thesaurus | None) -> Compilation:
    """The newest preference wins, and any wins over a curated entry. Of equals, the later."""
    candidates = sorted(candidates, key=lambda candidate: candidate.said_at)
    left_out: list[CompileNote] = []
    usable = list(_curated(curated, candidates, left_out)) if curated else []
    for candidate in candidates:
        entry = ThesaurusEntry(candidate.old.strip(), candidate.new.strip())
        sourced = _Sourced(entry, candidate.origin, curated=False)
        if reason := candidate.refusal or _flaw(entry):
            left_out.append(sourced.note(reason))
        else:
            usable.append(sourced)
    kept = _without_cycles(_newest(usable, left_out), left_out)
    chains: list[CompileNote] = []
    entries = list(_followed(kept, chains))
    compiled = sum(not each.curated for each in kept)
    return Compilation(Thesaurus(COMPILED, entries), compiled, left_out, chains)


def _curated(
    curated: Thesaurus, candidates: Sequence[Candidate], left_out: list[CompileNote]
) -> Iterator[_Sourced]:
    """An earlier output is no curated file: it must not bring back what was rejected since."""
    rejected = {candidate.pair for candidate in candidates if candidate.rejected}
    for entry in curated.entries:
        sourced = _Sourced(entry, "curated", curated=True)
        if curated.name == COMPILED and (entry.key, key_of(entry.new)) in rejected:
            left_out.append(sourced.note("it was compiled before, and has been rejected since"))
        else:
            yield sourced


def _flaw(entry: ThesaurusEntry) -> str | None:
    if any(REDACTED in redact(side) for side in (entry.old, entry.new)):
        return "it holds a secret"
    for side, text in (("original", entry.old), ("correction", entry.new)):
        if not words_of(text):
            return f"its {side} is not one simple shell command"
    return "it changes nothing" if words_of(entry.old) == words_of(entry.new) else None


def _newest(usable: list[_Sourced], left_out: list[CompileNote]) -> list[_Sourced]:
    winners = {each.entry.key: each for each in usable}
    for each in usable:
        winner = winners[each.entry.key]
        if each.entry.pairs() != winner.entry.pairs():
            left_out.append(each.note(f"it gives way to {winner}"))
    for each in usable:
        if each.curated and not (winner := winners[each.entry.key]).curated:
            winners[each.entry.key] = replace(winner, entry=winner.entry.in_place_of(each.entry))
    place = {each.entry.key: index for index, each in enumerate(usable)}
    return sorted(winners.values(), key=lambda each: place[each.entry.key])


def _without_cycles(kept: list[_Sourced], left_out: list[CompileNote]) -> list[_Sourced]:
    rewriter, owners = _rewriter(kept)
    remaining = []
    for each in kept:
        if any(owners[index] is each for index in rewriter.rewrite(each.entry.old).overruled):
            back = (owners[index] for index in rewriter.rewrite(each.entry.new).applied)
            newer = " and ".join(map(str, back)) or "others"
            left_out.append(each.note(f"it would close a cycle with the newer {newer}"))
        else:
            remaining.append(each)
    return remaining


def _followed(kept: list[_Sourced], chains: list[CompileNote]) -> Iterator[ThesaurusEntry]:
    """Each compiled entry leads to the end of its chain. A curated one stays as it was written."""
    rewriter, owners = _rewriter(kept)
    for each in kept:
        end = rewriter.rewrite(each.entry.old)
        for index in end.overruled:
            chains.append(each.note(f"here the older {owners[index]} gives way, to avoid a cycle"))
        if chained := len(end.applied) > 1:
            later = " and ".join(str(owners[index]) for index in end.applied[1:])
            chains.append(each.note(f"it ends at `{end.text}`, by {later}"))
        yield replace(each.entry, new=end.text) if chained and not each.curated else each.entry


def _rewriter(kept: list[_Sourced]) -> tuple[Rewriter, list[_Sourced]]:
    """With the owner of each of its pairs."""
    owned = [(pair, each) for each in kept for pair in each.entry.pairs()]
    return Rewriter([pair for pair, _ in owned], Swaps.LITERAL), [each for _, each in owned]
