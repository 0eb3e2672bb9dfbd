"""A forbid check stops an action, or leaves it to the person."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Literal

from rulewheel.checks.conduct.conduct_check import ConductCheck
from rulewheel.checks.conduct.pattern_language import compile_patterns
from rulewheel.checks.conduct.schema import Allows, Described, Patterns, Stops
from rulewheel.errors import BadInputError

if TYPE_CHECKING:
    from rulewheel.checks.conduct.breach import Conduct


@dataclass(frozen=True)
class Forbid(ConductCheck):
    """Stops every action that matches."""

    action: Annotated[Patterns, Described("What is forbidden. In a list, any of them.")]
    ask: Annotated[bool, Described("Ask the person, in place of denying it.")] = False
    instead: Annotated[str, Described("What the agent should do instead, in a sentence.")] = ""
    stops: Stops = field(default=(), repr=False)
    allows: Allows = field(default=(), repr=False)
    kind: Literal["forbid"] = "forbid"

    def compiled(self) -> "Conduct":
        if not (gates := compile_patterns(self.action, "action")):
            raise BadInputError("a forbid check needs an `action`, such as {run: git push -f}")
        said = ", or ".join(gate["said"] for gate in gates)
        cure = f"Ask before you {said}." if self.ask else f"Do not {said}."
        return {
            "gates": gates,
            "needs": [],
            "since": [],
            "when": [],
            "scope": None,
            "asks": self.ask,
            "cure": " ".join([cure, *self.instead[:400].split()]),
        }

    def explanation(self) -> str:
        said = ", or ".join(gate["said"] for gate in self.compiled()["gates"])
        rule = f"An agent {'must ask before it may' if self.ask else 'may not'} {said}."
        return f"{rule} It is told: {' '.join(self.instead.split())}" if self.instead else rule
