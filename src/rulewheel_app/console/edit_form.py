"""The form that edits a proposal or a rule."""

from collections.abc import Callable

from rulewheel.domain.values import valid
from rulewheel.errors import WrongCallError
from rulewheel.events.inputs import Changes
from rulewheel_app.console.visits import Form
from rulewheel_app.services.review.check_text import check_in


def _globs(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


_READERS: dict[str, Callable[[str], object]] = {
    "statement": str.strip,
    "severity": str.strip,
    "scope": _globs,
    "check": check_in,
}


def changes_in(form: Form) -> Changes:
    """Only what the person touched, so that a newer draft keeps the rest."""
    touched = [n for n in _READERS if n in form and form[n].strip() != form[f"was_{n}"].strip()]
    changed = {name: _READERS[name](form[name]) for name in touched}
    # The form holds the whole scope, so here exclusions alone may take one away.
    scope, was = (
        _globs(form[name]) if "scope" in changed else [] for name in ("scope", "was_scope")
    )
    if scope and was and all(glob.startswith("!") for glob in scope + was):
        changed["scope"] = ["**", *scope]
    if not changed:
        raise WrongCallError("nothing was changed")
    return valid(Changes, **changed)
