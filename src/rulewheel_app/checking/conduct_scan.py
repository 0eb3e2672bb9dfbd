"""Adding what the rules on conduct say to a scan, for `check`, `evaluate` and `rules test`."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rulewheel.actions.action import Action
from rulewheel.checks.conduct.breach import Breach
from rulewheel.checks.conduct.match import line_of, matches
from rulewheel.checks.conduct.settle import Settled
from rulewheel.checks.findings import ActiveCheck, Finding
from rulewheel.checks.snippets import Snippet
from rulewheel.ids import content_id
from rulewheel_app.checking.scan import Scan, Unjudged

if TYPE_CHECKING:
    from rulewheel.checks.conduct.breach import Conduct

_LONGEST_QUOTE = 300


def with_conduct(
    scan: Scan,
    actions: Sequence[Action],
    settle: Callable[["Conduct"], Settled],
    identity: object,
    resting: Mapping[str, str],
) -> Scan:
    """`identity` tells this change from others. `resting` says, by id, why a rule has no say."""
    findings: dict[tuple[str, str], Finding] = {}
    unjudged, evaluated, judged = [], Counter[str](), 0
    for check in scan.checks:
        if (conduct := check.check.conduct(check.scope)) is None:
            continue
        if check.id in resting:
            unjudged.append(Unjudged(check, resting[check.id], unseen=False))
            continue
        settled = settle(conduct)
        judged += settled.judged
        if settled.concerned:
            evaluated[check.id] = 1
        if settled.unseen:
            unjudged.append(Unjudged(check, f"this does not show {settled.unseen}", settled.judged))
        for breach in settled.breaches:
            found = _finding(check, conduct, breach, actions, identity)
            findings.setdefault((check.id, found.path), found)
    seen = content_id(scan.content_id, identity, [(a.summary, a.texts) for a in actions])
    return replace(
        scan,
        findings=(*scan.findings, *findings.values()),
        evaluated=scan.evaluated + evaluated,
        content_id=seen if evaluated else scan.content_id,
        unjudged=tuple(unjudged),
        conduct_rules=judged,
    )


def finding_at(
    check: ActiveCheck, action: Action, cure: str, identity: object, path: str = "", line: int = 1
) -> Finding:
    """With no `path` it stands at the action itself."""
    named = {"commit": action.summary if action.words[:1] == ("commit",) else "commit"}
    place = path or f"({(named | {'run': 'command'}).get(action.verb, action.verb)})"
    return Finding(
        check=check,
        path=place,
        repo_path=place,
        line=line,
        column=1,
        end_line=line,
        end_column=1,
        line_text="",
        fingerprint=content_id(check.id, place, identity),
        suppressed=False,
        fixable=False,
        snippet=Snippet(action.summary.strip()[:_LONGEST_QUOTE], 1),
        cure=cure,
        in_a_file=bool(path),
    )


def _finding(
    check: ActiveCheck,
    conduct: "Conduct",
    breach: Breach,
    actions: Sequence[Action],
    identity: object,
) -> Finding:
    """What a change lacks is shown at the file that calls for it."""
    action, path, line = breach.action, breach.path, breach.line
    patterns = conduct["when"] or conduct["since"]
    causes = ((a, p) for a in actions for p in patterns if not a.words and matches(p, a))
    if cause := next(causes, None):
        action, path, line = cause[0], cause[0].path, line_of(cause[1], cause[0])
    path = "" if path.endswith("/") else path
    found = finding_at(check, action, " ".join(breach.cures), identity, path, max(1, line))
    return replace(found, asks=conduct["asks"])
