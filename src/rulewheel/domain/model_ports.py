"""What the pipeline asks of a model. Both kinds are optional."""

from collections.abc import Sequence
from typing import Protocol

from pydantic import Field

from rulewheel.domain.rules import Example, Modality, Rationale, RuleContent, Severity, Statement
from rulewheel.domain.values import Value


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Names the vector space. Vectors are compared only when their names are equal."""

    def embed(self, texts: Sequence[str]) -> Sequence[Sequence[float]]:
        """One vector for each text, whatever its neighbours. Raises ModelUnavailableError."""


class Brief(Value):
    """What a writer is given: the built-in draft, and the evidence behind it."""

    draft: RuleContent
    language: str | None
    evidence: tuple[Example, ...]


class Suggestion(Value):
    """A writer's wording, and perhaps a check. The check is back-tested before it is used."""

    statement: Statement = Field(description="One or two imperative sentences for AGENTS.md.")
    modality: Modality
    severity: Severity
    rationale: Rationale = Field(description="Why the corrected form is better.")
    pattern: str | None = Field(
        None, max_length=2000, description="An ast-grep pattern that matches only the mistake."
    )
    fix: str | None = Field(
        None, max_length=2000, description="The pattern's replacement, with its metavariables."
    )


class WordingModel(Protocol):
    @property
    def name(self) -> str: ...

    def suggest(self, brief: Brief) -> Suggestion:
        """Answer within the writer's own time limit, or raise ModelUnavailableError."""
