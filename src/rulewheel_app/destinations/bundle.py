"""The bundle: the rules in force, as a repository carries them."""

from collections.abc import Iterable
from datetime import UTC, datetime
from operator import not_
from typing import Literal, Self

from pydantic import Field, field_serializer

from rulewheel.bundle import merge, version_of
from rulewheel.checks.findings import ActiveCheck
from rulewheel.domain.rules import Maturity, RuleContent, Severity
from rulewheel.domain.values import FilePath, Moment, Name, Value
from rulewheel.publication.public_rule import holds_a_secret, public

# How far a rule has come, its retirement included. One that is unknown has the empty stage.
Stage = tuple[int, ...]
_RETIRED = 10**9
_EDITABLE = {*RuleContent.model_fields, "maturity", "paused_until"} - {"written_in"}


class BundledPrompt(Value):
    """What a person said that led to a rule, for the templates of custom destinations."""

    preview: str
    score: int | None = None
    signals: tuple[Name, ...] = ()


class BundledRule(RuleContent):
    id: Name
    proposal_id: Name
    maturity: Maturity
    revision: int
    shadow: bool
    blocks: bool
    approved_at: Moment
    revised_at: Moment | None = None
    moves: int = Field(0, description="How often its maturity was changed.")
    restores: int = Field(0, description="How often it was brought back from retirement.")
    evidence: int = Field(0, description="The corrections behind it when it was approved.")
    prompt: BundledPrompt | None = None
    paused_until: Moment | None = Field(None, exclude_if=not_)
    position: int = Field(0, exclude_if=not_, description="The step that last changed it.")
    inherited: bool = Field(False, exclude_if=not_, description="Nobody approved its check here.")

    @property
    def as_filed(self) -> Self:
        """Without what differs from one journal to the next."""
        return self.model_copy(update={"position": 0, "inherited": False})

    @property
    def is_undated(self) -> bool:
        """A file that a person wrote need not say when the rule was approved."""
        return not self.approved_at.timestamp()

    @property
    def version(self) -> tuple[int, int, int, datetime]:
        return version_of(vars(self))

    @property
    def active(self) -> ActiveCheck:
        return ActiveCheck(
            rule_id=self.id,
            proposal_id=self.proposal_id,
            statement=self.statement,
            severity=self.severity.value,
            scope=self.scope,
            check=self.check,
            shadow=self.shadow,
            blocks=self.blocks
            and not (self.paused_until and self.paused_until > datetime.now(UTC)),
        )


class Bundle(Value):
    format: Literal[1, 2] = Field(1, description="The oldest that can hold its rules.")
    project: Name
    position: int = Field(description="The step of the last change to a rule.")
    rules: tuple[BundledRule, ...] = Field(description="The most useful first.")
    retired: dict[Name, int] = Field(
        default_factory=dict, description="By id, how often each retired rule has been retired."
    )
    custom_files: tuple[FilePath, ...] = Field(
        (), description="Those of custom destinations, so that one that is dropped is cleared."
    )

    @property
    def as_filed(self) -> object:
        return [rule.as_filed for rule in self.rules], self.retired, self.custom_files

    @property
    def stages(self) -> dict[str, Stage]:
        retired: dict[str, Stage] = {id_: (n - 1, _RETIRED) for id_, n in self.retired.items()}
        return retired | {rule.id: rule.version[:3] for rule in self.rules}

    @field_serializer("format")
    def _needed_format(self, _: int) -> int:
        """So that a teammate's older copy refuses only what it could not enforce."""
        return max((rule.check.bundle_format for rule in self.rules), default=1)


def most_useful_first(rules: Iterable[BundledRule]) -> tuple[BundledRule, ...]:
    """By nothing that a run of `check` changes, or the files would never stay in step.

    Equals go by id, so that the new rules of two branches seldom land on one line.
    """
    severities, maturities = list(Severity), list(Maturity)

    def rank(rule: BundledRule) -> tuple[int, int, int, str]:
        weight = severities.index(rule.severity) + maturities.index(rule.maturity)
        return -weight, bool(rule.scope), -rule.evidence, rule.id

    return tuple(sorted(rules, key=rank))


def harmless(rule: BundledRule) -> BundledRule:
    """A committed rule may hold a secret or flag all code, and its author may be gone."""
    return public(rule) if holds_a_secret(rule) or rule.check.flags_everything else rule


def is_edited(own: BundledRule, filed: BundledRule) -> bool:
    """Whether a person has changed the file by hand. An older release may have masked less."""

    def differs(one: BundledRule) -> bool:
        return any(getattr(one, name) != getattr(own, name) for name in _EDITABLE)

    return own.version == filed.version and differs(filed) and differs(public(filed))


def merged(known: Bundle, committed: Bundle | None) -> Bundle:
    """Each rule at its latest version. To know nothing of a rule is no reason to drop it."""
    if committed is None:
        return known
    filed = {rule.id: rule for rule in committed.rules}
    ours = [
        rule.model_copy(update={"evidence": max(rule.evidence, other.evidence)})
        for rule in known.rules
        for other in [filed.get(rule.id, rule)]
        if not is_edited(rule, other)
    ]
    own = {id(rule) for rule in ours}
    rules, retired = merge([(ours, known.retired), (committed.rules, committed.retired)], vars)
    return Bundle(
        project=known.project,
        position=max(known.position, committed.position),
        rules=most_useful_first(rule if id(rule) in own else harmless(rule) for rule in rules),
        retired=retired,
        custom_files=committed.custom_files,
    )
