"""The bundle: the rules in force, as a repository carries them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from pydantic import Field, field_serializer

from rulewheel.bundle import merge, version_of
from rulewheel.checks.findings import ActiveCheck
from rulewheel.domain.rules import Maturity, RuleContent, Severity
from rulewheel.domain.values import FilePath, Moment, Name, Value
from rulewheel.publication.public_rule import holds_a_secret, public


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
            blocks=self.blocks,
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

    @field_serializer("format")
    def _needed_format(self, _: int) -> int:
        """So that a teammate's older copy refuses only what it could not enforce."""
        return max((rule.check.bundle_format for rule in self.rules), default=1)


def most_useful_first(rules: Iterable[BundledRule]) -> tuple[BundledRule, ...]:
    """By nothing that a run of `check` changes, or the files would never stay in step."""
    severities, maturities = list(Severity), list(Maturity)

    def rank(rule: BundledRule) -> tuple[int, int, int, datetime, str]:
        weight = severities.index(rule.severity) + maturities.index(rule.maturity)
        return -weight, bool(rule.scope), -rule.evidence, rule.approved_at, rule.id

    return tuple(sorted(rules, key=rank))


def harmless(rule: BundledRule) -> BundledRule:
    """A committed rule may hold a secret or flag all code, and its author may be gone."""
    return public(rule) if holds_a_secret(rule) or rule.check.flags_everything else rule


def merged(known: Bundle, committed: Bundle | None) -> Bundle:
    """Each rule at its latest version. To know nothing of a rule is no reason to drop it."""
    if committed is None:
        return known
    own = {id(rule) for rule in known.rules}
    rules, retired = merge([(side.rules, side.retired) for side in (known, committed)], vars)
    return Bundle(
        project=known.project,
        position=max(known.position, committed.position),
        rules=most_useful_first(rule if id(rule) in own else harmless(rule) for rule in rules),
        retired=retired,
        custom_files=committed.custom_files,
    )
