"""How one rule stands to another."""

from enum import StrEnum
from typing import Annotated, Self

from pydantic import Field

from rulewheel.domain.values import Name, Value

# Postgres cannot store a NUL.
Reason = Annotated[str, Field(max_length=1000, pattern=r"^[^\x00]*$")]


class Relation(StrEnum):
    REFINES = "REFINES"
    OVERRIDES = "OVERRIDES"
    CONFLICTS_WITH = "CONFLICTS_WITH"
    DEPENDS_ON = "DEPENDS_ON"
    DERIVES_FROM = "DERIVES_FROM"
    SUCCEEDS = "SUCCEEDS"

    @property
    def directed(self) -> bool:
        return self is not Relation.CONFLICTS_WITH


class Link(Value):
    """Read as: the rule `relation` the target. A conflict runs from the lesser id."""

    rule_id: Name
    relation: Relation
    target_id: Name
    actor: Name | None = Field(None, description="Who entered it. None if it was detected.")
    reason: Reason | None = None

    @classmethod
    def between(
        cls,
        rule_id: str,
        relation: Relation,
        target_id: str,
        actor: str | None = None,
        reason: str | None = None,
    ) -> Self:
        if not relation.directed:
            rule_id, target_id = sorted((rule_id, target_id))
        return cls(
            rule_id=rule_id, relation=relation, target_id=target_id, actor=actor, reason=reason
        )

    @property
    def key(self) -> tuple[str, Relation, str]:
        return self.rule_id, self.relation, self.target_id

    @property
    def detected(self) -> bool:
        return self.actor is None
