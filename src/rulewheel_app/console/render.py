"""From a template to a page. Everything is escaped, and nothing loads from another host."""

import json
import re
from functools import partial
from http import HTTPStatus
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from starlette.responses import HTMLResponse, RedirectResponse

from rulewheel_app.console.diffs import diff_lines
from rulewheel_app.console.edit_form import texts_of
from rulewheel_app.console.field_faults import field_and_words
from rulewheel_app.console.visits import Form, Visit
from rulewheel_app.http.problems import problem_of
from rulewheel_app.services.review.check_text import check_as_text, episode_lines
from rulewheel_app.terminal import SHORT_ID, counted, percent, visible

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
}
_FIRST_WORD = re.compile(r"^[a-z]+(?=[ ,]|$)")  # and not a file's name
_CODE = re.compile(r"(`+)(?!`) ?(.+?) ?(?<!`)\1(?!`)")


class Failure(NamedTuple):
    """For a page that is shown again, with what was typed."""

    status: int
    message: str
    field: str = ""


def page(
    template: str, visit: Visit | None, failed: Failure | None = None, **values: object
) -> HTMLResponse:
    status, error, field = failed or (200, None, "")
    form = visit.form if visit else Form()
    usual = {"visit": visit, "form": form, "error": error, "wrong_field": field}
    html = _TEMPLATES.get_template(f"{template}.html").render(usual | values)
    return HTMLResponse(html, status, _HEADERS)


def see(link: str) -> RedirectResponse:
    return RedirectResponse(link, HTTPStatus.SEE_OTHER)


def failure(error: Exception) -> Failure:
    status, detail = problem_of(error)
    field, detail = field_and_words(error, detail)
    end = "." * (not detail.endswith((".", "?")))
    return Failure(status, _FIRST_WORD.sub(lambda word: word[0].title(), detail) + end, field)


def _prose(text: str) -> Markup:
    """Backticks are the one mark that is honoured, and what they enclose is still only text."""
    pieces = _CODE.split(visible(text))
    html = Markup.escape(pieces[0])
    for code, after in zip(pieces[2::3], pieces[3::3], strict=True):
        html += Markup("<code>{}</code>{}").format(code, after)
    return html


def _shown(value: object) -> object:
    """Marks that reorder text could make one rule read as another."""
    plain = isinstance(value, str) and not isinstance(value, Markup)
    return visible(str(value)) if plain else "" if value is None else value


_TEMPLATES = Environment(
    loader=PackageLoader("rulewheel_app.console"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_shown,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals |= {"diff_lines": diff_lines, "texts_of": texts_of}
_TEMPLATES.filters |= {
    "prose": _prose,
    "json": partial(json.dumps, ensure_ascii=False),
    "counted": counted,
    "percent": percent,
    "check_text": check_as_text,
    "episode_lines": episode_lines,
    "short": lambda id_: id_[:SHORT_ID],
    "number": "{:,}".format,
    "day": "{:%Y-%m-%d}".format,
    "minute": "{:%Y-%m-%d %H:%M} UTC".format,
    "words": lambda name: str(name).replace("_", " ").replace("-", " "),
}
