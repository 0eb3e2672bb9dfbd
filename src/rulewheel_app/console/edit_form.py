"""The form that edits a proposal or a rule."""

from collections.abc import Callable

from rulewheel.domain.rules import RuleContent
from rulewheel.domain.values import valid
from rulewheel.errors import WrongCallError
from rulewheel.events.inputs import Changes
from rulewheel.learning.validity import with_changes
from rulewheel_app.console.field_faults import about
from rulewheel_app.console.visits import Form
from rulewheel_app.services.review.check_text import check_as_text, check_in


def _globs(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


_READERS: dict[str, Callable[[str], object]] = {
    "statement": str.strip,
    "modality": str.strip,
    "severity": str.strip,
    "rationale": str.strip,
    "scope": _globs,
    "check": check_in,
}


def texts_of(content: RuleContent) -> dict[str, str]:
    """What each field of the form holds at first."""
    special = {"scope": "\n".join(content.scope), "check": check_as_text(content.check)}
    return {name: special.get(name, str(getattr(content, name))) for name in _READERS}


def changes_in(form: Form, current: RuleContent | None = None) -> Changes:
    """Only what the person touched, so that a newer draft keeps the rest.

    Each change is tried alone, also on `current`, so that its fault can be shown beside its field.
    """
    changed = {}
    for name, text in form.touched(_READERS).items():
        with about(name):
            changed[name] = _READERS[name](text)
            valid(Changes, **{name: changed[name]})
    # The form holds the whole scope, so here exclusions alone may take one away.
    scope, was = (
        _globs(form[name]) if "scope" in changed else [] for name in ("scope", "was_scope")
    )
    if scope and was and all(glob.startswith("!") for glob in scope + was):
        changed["scope"] = ["**", *scope]
    if not changed:
        raise WrongCallError("nothing was changed")
    changes = valid(Changes, **changed)
    if current:
        for name, value in changes.given().items():
            with about(name):
                with_changes(current, {name: value})
    return changes
