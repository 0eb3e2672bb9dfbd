"""A lesson: a cluster's evidence, loaded for drafting."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from statistics import fmean

from rulewheel.domain.centroids import Centroid
from rulewheel.domain.clusters import Member
from rulewheel.domain.corrections import Content
from rulewheel.domain.edits import Edit
from rulewheel.domain.proposals import Backtest
from rulewheel.domain.rules import Example, RuleContent
from rulewheel.learning.clustering.similarity import similarity
from rulewheel.learning.clustering.windows import occasions
from rulewheel.learning.splitting.edits import changed_files
from rulewheel.learning.splitting.features import Features, texts_of
from rulewheel.learning.splitting.tokens import WordRole
from rulewheel.learning.synthesis.backtest import backtest, backtest_examples
from rulewheel.learning.synthesis.cases import Case, Site
from rulewheel.learning.synthesis.repository_hits import Trial
from rulewheel.publication.public_rule import public
from rulewheel.syntax.source import Source
from rulewheel.syntax.tree import TooDeepError

_OLDEST, _NEWEST = 8, 16
_OPPOSITE = 0.75


def sample_of(members: Sequence[Member]) -> list[Member]:
    """The members whose code is read. Bounded, so that a busy lesson costs no more to draft."""
    ordered = occasions(members)
    return ordered[:_OLDEST] + ordered[_OLDEST:][-_NEWEST:]


@dataclass(frozen=True)
class Lesson:
    """`sample` pairs edits with their corrections. `load_recent` gives other edits, by occasion."""

    members: Sequence[Member]
    sample: Sequence[tuple[Edit, Content]]
    load_accepted: Callable[[], Sequence[Source]]
    load_recent: Callable[[], Iterable[tuple[str, Features]]]
    # Runs a check on the project's repository, where that is at hand.
    try_out: Callable[[RuleContent], Trial | None] = lambda _: None

    @cached_property
    def accepted(self) -> Sequence[Source]:
        """Code as people left it."""
        return self.load_accepted() if self.cases else ()

    def detached(self) -> "Lesson":
        """With all loaded that it will need."""
        accepted = self.accepted
        return replace(self, load_accepted=lambda: accepted)

    @property
    def edits(self) -> list[Edit]:
        return [edit for edit, _ in self.sample]

    @cached_property
    def cases(self) -> list[Case]:
        return [case for edit, content in self.sample if (case := Case.within(edit, content))]

    @cached_property
    def sites(self) -> list[Site]:
        return self.sites_of(in_place=False)

    def sites_of(self, in_place: bool) -> list[Site]:
        cases = (case for case in self.cases if case.edit.form == "code")
        try:
            return [site for case in cases if (site := Site.of(case, in_place))]
        except TooDeepError:
            return []

    @property
    def is_mined(self) -> bool:
        """It rests on commits alone: nobody said that these were corrections."""
        return all(member.from_commit for member in self.members)

    def corrected_files(self) -> list[Source]:
        """Each with all of its correction's edits made."""
        return [
            Source.of_file(file.path, file.after)
            for edit, content in self.sample
            for file in changed_files(content)
            if file.path == edit.path
        ]

    def reversals(self) -> int:
        """On how many occasions people made the opposite edit."""
        opposite = self._centre.reversed()
        return len(
            {
                occasion
                for occasion, features in self.load_recent()
                if similarity(opposite, Centroid(family=opposite.family, features=features))
                >= _OPPOSITE
            }
        )

    @property
    def language(self) -> str | None:
        return self.cases[0].before.language if self.cases else None

    @cached_property
    def _centre(self) -> Centroid:
        return reduce(Centroid.plus, map(Centroid.of, self.edits))

    @cached_property
    def _likenesses(self) -> list[float]:
        return [similarity(Centroid.of(edit), self._centre) for edit in self.edits]

    @property
    def confidence(self) -> float:
        """That the edits are one lesson: how close they lie to their centre."""
        return round(min(1.0, fmean(self._likenesses)), 2)

    def changed(self, sign: str, *roles: WordRole) -> list[str]:
        """The tokens of these roles that most edits removed (`-`), added (`+`) or were at (`@`)."""
        counts = Counter(name for edit in self.edits for name in edit.features)
        return texts_of(
            (n for n, count in counts.items() if count * 2 > len(self.edits)), sign, *roles
        )

    def typical(self) -> list[Edit]:
        """The edits that show the lesson best come first: central, then short."""
        ranked = sorted(
            zip(self._likenesses, self.edits, strict=True),
            key=lambda pair: (-round(pair[0], 1), len(pair[1].wrong) + len(pair[1].right)),
        )
        return [edit for _, edit in ranked]

    def examples(self, most: int = 3) -> tuple[Example, ...]:
        distinct: dict[tuple[str, str], Example] = {}
        for edit in self.typical():
            example = Example(path=edit.path, wrong=edit.wrong, right=edit.right)
            distinct.setdefault((edit.wrong, edit.right), example)
        return tuple(distinct.values())[:most]

    def published(self, content: RuleContent) -> RuleContent:
        return public(public(content, self.examples(len(self.sample))))

    def backtest(self, content: RuleContent) -> Backtest | None:
        if not content.check.reads_files:
            return None
        if not self.cases:
            return backtest_examples(content)
        return backtest(content.check, self.cases, self.accepted, content.scope)

    def rationale(self) -> str:
        members = occasions(self.members)
        verb = "Corrected" if self.cases else "Said"
        parts = [f"{verb} {'once' if len(members) == 1 else f'{len(members)} times'}"]
        if len(people := {m.author for m in members} - {None}) > 1:
            parts.append(f"by {len(people)} people")
        if len(repos := {m.repo for m in members} - {None}) > 1:
            parts.append(f"in {len(repos)} repositories")
        first, last = (member.occurred_at.date() for member in (members[0], members[-1]))
        parts.append(f"on {first}" if first == last else f"between {first} and {last}")
        return " ".join(parts) + "."
