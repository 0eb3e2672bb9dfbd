"""What a conduct check says away from the hook, where only part of an agent's work is shown."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from rulewheel.actions.action import Action
from rulewheel.actions.change_actions import TREE
from rulewheel.actions.surroundings import Surroundings
from rulewheel.checks.conduct.breach import Breach, breaches, is_concerned
from rulewheel.checks.conduct.history import History
from rulewheel.checks.conduct.match import concerns, matches
from rulewheel.checks.conduct.pattern_words import listed

if TYPE_CHECKING:
    from rulewheel.checks.conduct.breach import Conduct
    from rulewheel.checks.conduct.match import Pattern

# All that a pattern can ask about, and the words for it where it is not shown.
_FACTS = {
    "run": "the commands that ran",
    "read": "the files that were read",
    "tool": "the tools that were called",
    "actor": "who made the commit",
    "past": "the earlier steps",
    "order": "the order of the steps",
    **dict.fromkeys(("pull_request", "title", "body", "base"), "the pull request"),
    **dict.fromkeys(("message", "subject"), "the commit's message"),
    **dict.fromkeys(("branch", "name"), "whether the branch is new"),
    "on_branch": "the branch that was checked out",
    **dict.fromkeys(("text", "longer_than"), "the whole file, before and after"),
    **dict.fromkeys(("create", "delete", "removes"), "what was there before"),
    **dict.fromkeys(("stage", "commit"), "what is committed"),
    "finish": "the rest of the change",
    **dict.fromkeys(("write", "adds"), "a change"),
}
OF_FILES = frozenset(("write", "adds"))
OF_A_DIFF = OF_FILES | {"create", "delete", "removes", "stage", "commit", "finish"}
OF_VERSIONS = frozenset(("create", "removes", "text", "longer_than"))
_ON_FILES = ("write", "delete")


class Change(NamedTuple):
    """`known` names the facts that its actions show.

    One that `leaves` is a branch's whole work, so what must precede a push is due.
    """

    actions: Sequence[Action] = ()
    known: frozenset[str] = frozenset()
    leaves: bool = False


class Settled(NamedTuple):
    """`unseen` is what the check asks about and was not shown, in words.

    If it is `judged` all the same, then only in part. A breach is certain either way.
    """

    breaches: Sequence[Breach]
    concerned: bool
    judged: bool
    unseen: str


def unknowns(pattern: Pattern, known: frozenset[str]) -> set[str]:
    """A pattern can be settled if it asks about nothing else than is known."""
    asked = {pattern["verbs"][0], *(each["on"] for each in pattern.get("conditions", ()))}
    asked |= {"create"} if pattern.get("creates") else set()
    asked |= {"longer_than"} if "longer_than" in pattern else set()
    return asked - known


def settle_change(conduct: Conduct, change: Change) -> Settled:
    actions, history = list(change.actions), History(Surroundings(TREE))
    if conduct["needs"]:
        history.add([action for action in actions if action.verb in _ON_FILES])
        actions += _moments(change)
        conduct, parts = _required(conduct, change, actions)
    else:
        # "Never commit unasked" is about who commits, and a person may.
        narrow = [g for g in conduct["gates"] if g["verbs"] != ["commit"] or _is_narrowed(g)]
        gaps = [unknowns(g, change.known) if g in narrow else {"actor"} for g in conduct["gates"]]
        conduct, parts = conduct | {"gates": narrow}, [gaps]
    found = _once(conduct, actions, history) if conduct["gates"] else []
    judged = bool(found) or not any(all(part) for part in parts)
    # Of a check that is not judged, only what stands in the way is worth naming.
    unseen = _in_words(gap for part in parts if judged or all(part) for gap in part)
    return Settled(found, judged and is_concerned(conduct, actions), judged, unseen)


def settle_call(
    conduct: Conduct, actions: Sequence[Action], history: History, has_past: bool = True
) -> Settled:
    """Of a step that was only described, so that git cannot be asked about it."""
    found = list(breaches(conduct, actions, history))
    met = [(gate, one) for gate in conduct["gates"] for one in actions if concerns(gate, one)]
    is_gated = bool(conduct["needs"]) and any(matches(gate, one) for gate, one in met)
    if is_gated and not has_past and (found or conduct["when"] or conduct["scope"]):
        return Settled((), concerned=False, judged=False, unseen=_FACTS["past"])
    gaps = [] if found else [_untold(gate, one) for gate, one in met]
    judged = not (gaps and all(gaps))
    return Settled(found, judged and bool(met), judged, _in_words(gaps))


def _untold(gate: Pattern, action: Action) -> set[str]:
    gaps = unknowns(gate, frozenset(action.texts or ())) & {"on_branch"}
    return gaps | {"stage"} if action.paths and "paths" in gate else gaps


def _is_narrowed(gate: Pattern) -> bool:
    return "paths" in gate or "conditions" in gate


def _moments(change: Change) -> Iterator[Action]:
    """Those that a change is headed for. They open a gate, but nothing can forbid them."""
    if "finish" in change.known:
        yield Action("finish")
    if change.leaves:
        yield Action("run", TREE, words=("git", "push"))
        yield Action("pull_request", TREE)


def _required(
    conduct: Conduct, change: Change, actions: Sequence[Action]
) -> tuple[Conduct, list[list[set[str]]]]:
    """Without the needs that may have been met unseen. Also the gaps of each part's patterns."""
    known = change.known

    def gaps_back(pattern: Pattern) -> set[str]:
        if pattern["verbs"][0] not in _ON_FILES:
            return unknowns(pattern, known) or {"past"}
        return unknowns(pattern, known) | ({"finish"} - known)

    gates = [
        set() if any(matches(gate, one) for one in actions) else unknowns(gate, known)
        for gate in conduct["gates"]
    ]
    finishes = any("finish" in gate["verbs"] for gate in conduct["gates"])
    when = conduct["when"] or conduct["since"] * finishes
    needs = [need for need in conduct["needs"] if not gaps_back(need)]
    parts = [gates, list(map(gaps_back, conduct["needs"])), list(map(gaps_back, when)) or [set()]]
    if conduct["since"] or any(gate["verbs"][0] in _ON_FILES for gate in conduct["gates"]):
        parts.append([set(), {"order"}])
    kept = conduct["gates"] if needs else []
    return conduct | {"gates": kept, "needs": needs, "since": [], "when": when}, parts


def _once(conduct: Conduct, actions: Sequence[Action], history: History) -> list[Breach]:
    """A change lacks a thing once, however many of its files and commits ask for it."""
    if not conduct["needs"]:
        return list(breaches(conduct, actions, history))
    each = (breach for action in actions for breach in breaches(conduct, [action], history))
    return [first] if (first := next(each, None)) else []


def _in_words(gaps: Iterable[set[str]]) -> str:
    missing = set[str]().union(*gaps)
    words = dict.fromkeys(said for fact, said in _FACTS.items() if fact in missing)
    return listed(words, quote=False) if words else ""
