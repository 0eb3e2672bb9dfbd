"""The reader that needs no model. It takes only clauses in which it understands every word."""

import re
from typing import Any

from rulewheel.checks.kinds.forbid import Forbid
from rulewheel.checks.kinds.protocol import Check
from rulewheel.checks.kinds.require import Require
from rulewheel.errors import BadInputError
from rulewheel.learning.reading.named_actions import FINISH, actions_in, step_of

_NEVER = r"(?:never(?: ever)?|(?:do not|don'?t|must not)(?: ever)?)"
_ASK = (
    r"(?:ask|(?:check|confirm) with|(?:ask for|get|wait for) (?:[\w']+ ){0,2}"
    r"(?:approval|permission|confirmation|go-ahead|ok))(?: me| us| the \w+)?(?: first)?"
)
_BEFORE = r"(?:before|ahead of|prior to)"
_NEED = r"(?P<need>.+?)(?: first| again| afterwards| locally| on your changes)?"
_AFTER = r"(?:after|if|when|whenever|once) (?P<when>.+?),?(?: you (?:must|have to|need to))?"
_FLAG = r"(?:pass|use|add) `?(?P<flag>--?\w[\w=-]*)`? (?:to|with|on) (?P<act>.+?)"
_SHAPES = (
    ("with", rf"{_NEVER} {_FLAG}"),
    ("without", rf"(?<=always ){_FLAG}"),
    ("require", rf"{_NEVER} (?P<act>.+?) (?:without|until) (?:first )?{_NEED}"),
    ("ask", rf"{_NEVER} (?P<act>.+?) without (?:asking(?: me)?|(?:\w+ )?(?:approval|permission))"),
    ("ask", rf"{_ASK} {_BEFORE} (?P<act>.+?)"),
    ("forbid", rf"(?:{_NEVER}(?! \S*[./])|hands off) (?P<act>.+?)"),
    ("forbid", r"leave (?P<act>.+?) (?:alone|untouched)"),
    ("require", rf"{_NEED} {_BEFORE} (?P<act>.+?)"),
    ("require", rf"{_BEFORE} (?P<act>.+?)[,:] (?:always )?{_NEED}"),
    ("require", rf"{_AFTER} (?:always )?(?=run ){_NEED}(?: {_BEFORE} (?P<act>.+?))?"),
    ("require", rf"(?=run ){_NEED} (?:after|whenever) (?P<when>.+?)"),
)
_LEAD = r"(?:(?:please|always|also|and|so|you|we|must|should|make sure to|remember to) )*"
_TAIL = r"(?: (?:first|ever|again|please|from now on))*"
# Anywhere beside a rule, these may narrow it, or make it hold only for the moment.
_QUALIFIER = re.compile(
    r"(?i)\b(?:unless|except\w*|but|only|if|when\w*|while|until|during|otherwise|fine|ok|okay|may"
    r"|allowed|optional\w*|skip\w*|exempt|apart|ideally|usually|yet|today|for now|this time)\b"
    r"|(?:^|[,;:.(—] ?)(?:in|on|for|at|under|inside|outside|within|from|with|without|or|to)\b"
    r"|\?\s*$|x, `"
)
# Above a list, these may turn its items into their opposite, or into steps of one procedure.
_RECASTS = re.compile(r"(?i)\b(?:bad|wrong|anti|examples?|before|after|releas\w+|deploy\w*)\b")
# Any other short label may name a part of the project.
_LABEL = r"(?i)important|critical|note|warning|rule|git|commits?|(?:code )?(?:test|lint|format)\w*"
_BREAK = re.compile(r"(?:[.!?]+|[,;:]| [—–-]+)(?: |$)| ?[(—]|\)| or (?=else |the |it )")
# As in "never commit, log or print a secret".
_NEEDS_AN_OBJECT = rf"(?i){_NEVER} (?:\w+(?:,| or) )*(?:commit|push)$"
_LONGEST = 600


def checks_in(text: str, under: str = "") -> list[tuple[str, Check]]:
    """Each with the clause that states it. `under` is what stands above the text in its file."""
    text = " ".join(re.sub(r"(`[^`]*`)|(?<!/)\*\*(?!/)", r"\1", text).replace("’", "'").split())
    text = re.sub(r"^(?:[-*+] |\d+\. )?(?:\[[ x]\] )?", "", text)
    if len(text) > _LONGEST or is_qualified(under) or _RECASTS.search(under):
        return []
    masked = re.sub(r"`[^`]*`|(?<= )\.(?= )", lambda code: "`" * len(code[0]), text)
    breaks = list(_BREAK.finditer(masked))
    starts, ends = [0, *(b.end() for b in breaks)], [*(b.start() for b in breaks), len(text)]
    found, rest, first = [], masked, 0
    while first < len(starts):
        # The longest first, since a comma may stand within a rule.
        for last in reversed(range(first, min(first + 4, len(ends)))):
            start, end = starts[first], ends[last]
            clause, mark = text[start:end].strip(), masked[end : end + 1]
            goes_on = mark not in ".!" and re.search(_NEEDS_AN_OBJECT, clause)
            if mark != "?" and not goes_on and (check := _check(clause)):
                found.append((clause, check))
                rest, first = rest[:start] + "x" * (end - start) + rest[end:], last
                break
        first += 1
    label = re.match(r"([^:.]*)(?::|\?| [—–-]) x", rest)
    has_a_topic = label and len(label[1].split()) < 3 and not re.fullmatch(_LABEL, label[1])
    return [] if has_a_topic or is_qualified(rest) else found


def is_qualified(text: str) -> bool:
    return any(_QUALIFIER.search(line.strip("# ")) for line in re.split(r"\n| > ", text))


def _check(clause: str) -> Check | None:
    for kind, shape in _SHAPES:
        if found := re.fullmatch(f"(?i){_LEAD}{shape}{_TAIL}", clause):
            said = found.groupdict()
            check = _required(said) if kind == "require" else _forbidden(kind, said)
            if check and _passes_its_episodes(check):
                return check
    return None


def _forbidden(kind: str, said: dict[str, Any]) -> Forbid | None:
    actions = actions_in(said["act"])
    if not actions or FINISH in actions:
        return None
    steps = [step_of(action) for action in actions]
    if kind in ("forbid", "ask"):
        return Forbid(tuple(actions), ask=kind == "ask", stops=tuple(steps), allows=("pwd",))
    if not all(isinstance(step, str) for step in steps):
        return None
    flagged = [f"{step} {said['flag']}" for step in steps]
    stops, allows = (flagged, steps) if kind == "with" else (steps, flagged)
    narrowed = tuple(action | {kind: said["flag"]} for action in actions)
    return Forbid(narrowed, stops=tuple(stops), allows=tuple(allows))


def _required(said: dict[str, Any]) -> Require | None:
    needs = actions_in(said["need"], all_of=True)
    gates = actions_in(said["act"]) if said.get("act") else [FINISH]
    when = actions_in(said["when"]) if said.get("when") else []
    if not (needs and gates) or (said.get("when") and not when):
        return None
    runs = all("run" in need for need in needs)
    if not (runs or all("read" in need for need in needs)) or not all("write" in w for w in when):
        return None
    # What ran before the last change says nothing about that change.
    changes = when or [{"write": "**"}]
    is_stale = runs and not when and not any("write" in gate for gate in gates)
    change, last = step_of(changes[0]), step_of(gates[0])
    return Require(
        before="finish" if gates == [FINISH] else tuple(gates),
        needs=tuple(needs),
        since=tuple(changes) if is_stale else None,
        when=tuple(when) or None,
        stops=([change, last],),
        allows=([change, *map(step_of, needs), last],),
    )


def _passes_its_episodes(check: Check) -> bool:
    try:
        check.require_sound(check, has_examples=False)
    except BadInputError:
        return False
    return True
