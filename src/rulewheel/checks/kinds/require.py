"""A require check gates an action, or the end of a turn, on what the history holds."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Literal

from rulewheel.checks.conduct.breach import ANY_CHANGE
from rulewheel.checks.conduct.conduct_check import ConductCheck
from rulewheel.checks.conduct.pattern_language import compile_patterns
from rulewheel.checks.conduct.pattern_words import does, listed
from rulewheel.checks.conduct.schema import Allows, Described, Patterns, Stops
from rulewheel.errors import BadInputError

if TYPE_CHECKING:
    from rulewheel.checks.conduct.breach import Conduct
    from rulewheel.checks.conduct.match import Pattern

_LOOKS_BACK = ("needs", "since", "when")
_BEFORE = 'What must wait: an action, or "finish" for the end of a turn. In a list, any of them.'
_NEEDS = "What must have happened. A command must have succeeded. In a list, all of them."
_SINCE = (
    "What was done before the last of these no longer counts, as with tests before an edit. "
    "For a command that is needed, it defaults to `when`."
)
_WHEN = (
    "The check applies only once the agent has done one of these. To finish, it applies only in "
    "a turn that did, and this defaults to `since`, or else to any change of a file."
)


@dataclass(frozen=True)
class Require(ConductCheck):
    """Stops an action, or holds the end of a turn, until all that it needs has happened."""

    before: Annotated[Literal["finish"] | Patterns, Described(_BEFORE)]
    needs: Annotated[Patterns, Described(_NEEDS)]
    since: Annotated[Patterns | None, Described(_SINCE)] = None
    when: Annotated[Patterns | None, Described(_WHEN)] = None
    stops: Stops = field(default=(), repr=False)
    allows: Allows = field(default=(), repr=False)
    kind: Literal["require"] = "require"

    def compiled(self) -> "Conduct":
        gates = compile_patterns(self.before, "before", may_finish=True)
        needs, since, when = (compile_patterns(getattr(self, n), n) for n in _LOOKS_BACK)
        if not (gates and needs):
            raise BadInputError("a require check needs `before` and `needs`")
        return {
            "gates": gates,
            "needs": needs,
            "since": since,
            "when": when,
            "scope": None,
            "asks": False,
            "cure": "",
        }

    @property
    def needed_commands(self) -> list[str]:
        needs = self.needs if isinstance(self.needs, list | tuple) else [self.needs]
        runs = (need.get("run", ()) for need in needs)
        return [command for run in runs for command in ([run] if isinstance(run, str) else run)]

    def explanation(self) -> str:
        conduct = self.compiled()
        needs, gates = conduct["needs"], _any_of(conduct["gates"])
        runs = ["commands" in need for need in needs]
        each = (need["said"] + " successfully" * ("commands" in need) for need in needs)
        must = listed(each, "and", quote=False)
        finishes = all("finish" in gate["verbs"] for gate in conduct["gates"])
        since = conduct["since"]
        when = conduct["when"] or (since or [ANY_CHANGE]) * finishes
        if not when:
            said = f"Before an agent {gates}, it must {must}."
        else:
            then = "then " * (since == when or (not since and all(runs)))
            end = "ends that turn" if finishes else gates
            said = f"If an agent {_any_of(when)}, it must {then}{must} before it {end}."
        if since and since != when:
            said += f" That no longer counts once it {_any_of(since)}."
        return said


def _any_of(patterns: "list[Pattern]") -> str:
    return ", or ".join(does(pattern["said"]) for pattern in patterns)
