"""The report for a lead."""

from urllib.parse import parse_qsl, urlsplit

from fastapi import APIRouter, Response

from rulewheel_app.console.render import page
from rulewheel_app.console.visits import Reader
from rulewheel_app.services.reports.summary.build import full_report

router = APIRouter()


@router.get("/report")
def report(visit: Reader, since: str | None = None) -> Response:
    def link_to(address: str) -> str:
        parts = urlsplit(address)
        return visit.link(parts.path, parts.fragment, **dict(parse_qsl(parts.query)))

    summary = full_report(visit.workspace, since).summary
    return page("report", visit, summary=summary, since=since or None, link_to=link_to)
