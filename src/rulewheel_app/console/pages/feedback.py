"""Submitting a correction, and seeing what came of it."""

import secrets
from typing import Literal

from fastapi import APIRouter, Response
from starlette.concurrency import run_in_threadpool

from rulewheel.errors import BadInputError, RulewheelError, WrongCallError
from rulewheel.limits import MAX_EVENT_BYTES
from rulewheel_app.console.field_faults import FieldError
from rulewheel_app.console.pager import PageNumber, Pager
from rulewheel_app.console.render import Failure, failure, page, see
from rulewheel_app.console.visits import Anyone, Form, Producer, Visit
from rulewheel_app.http.routes.corrections import analysed
from rulewheel_app.services.capture.feedback import Submission
from rulewheel_app.services.capture.outlook import outlook_of
from rulewheel_app.services.capture.read_corrections import (
    correction_named,
    count_corrections,
    gists_of,
    newest_corrections,
    placement_of,
    views_of,
)
from rulewheel_app.services.capture.take_back import take_back

router = APIRouter()
Way = Literal["text", "code", "diffs"]
_FIELDS = {
    "text": ("text",),
    "code": ("path", "before", "after"),
    "diffs": ("original_diff", "corrected_diff", "path"),
}
_PAGE_SIZE = 20


@router.get("/feedback")
def feedback(
    visit: Anyone, way: Way = "text", sent: str = "", number: PageNumber = 1, taken: bool = False
) -> Response:
    return _page(visit, way, None, sent if sent.isprintable() else "", number, taken)


@router.post("/feedback/take-back")
def retract(visit: Producer, way: Way = "text", number: PageNumber = 1) -> Response:
    id_ = visit.form["correction"]
    try:
        take_back(visit.workspace, id_, anyones=visit.caller.is_maintainer)
    except RulewheelError as refusal:
        return _page(visit, way, failure(refusal), number=number)
    return see(visit.link("/feedback", way=way, number=number, taken="true"))


@router.post("/feedback")
async def submit(visit: Producer, way: Way = "text") -> Response:
    workspace, form = visit.workspace, visit.form
    fields = {name: form[name] for name in _FIELDS[way] if form[name] or name != "path"}
    try:
        _require_filled(form, way)
        # The mark makes a double click count once, and the same words tomorrow count again.
        row, marks = fields | {"author": workspace.actor}, [form["mark"]]
        submission = await run_in_threadpool(Submission, workspace, row, marks, "rulewheel/console")
        await run_in_threadpool(submission.send)
        view = await analysed(submission, visit.caller.drainer, workspace.project)
    except RulewheelError as refusal:
        return await run_in_threadpool(_page, visit, way, _refused(refusal, fields))
    return see(visit.link("/feedback", way=way, sent=view.id))


def _refused(refusal: RulewheelError, fields: dict[str, str]) -> Failure:
    failed, sizes = failure(refusal), {name: len(text.encode()) for name, text in fields.items()}
    is_too_large = isinstance(refusal, BadInputError) and sum(sizes.values()) > MAX_EVENT_BYTES
    if failed.field or not is_too_large:
        return failed
    words = f"A correction holds at most {MAX_EVENT_BYTES // 1024} KiB. Give only what changed."
    return Failure(failed.status, words, max(sizes, key=sizes.__getitem__))


def _require_filled(form: Form, way: Way) -> None:
    """Code may be added to nothing, or taken out whole, so one side of it may be empty."""
    *first, last = (name for name in _FIELDS[way] if name != "path")
    needed = {"text": ["text"], "code": ["path"], "diffs": [*first, last]}[way]
    if blank := [name for name in needed if not form[name].strip()]:
        raise WrongCallError(f"{blank[0]}: must not be empty")
    if first and form[first[0]] == form[last]:
        raise FieldError(last, "the two sides are the same, so nothing was corrected")


def _page(
    visit: Visit,
    way: str,
    failed: Failure | None,
    sent: str = "",
    number: int = 1,
    taken: bool = False,
) -> Response:
    workspace = visit.workspace
    pager = Pager(number, _PAGE_SIZE, count_corrections(workspace) if visit.may("reader") else 0)
    newest = newest_corrections(workspace, pager.size, pager.offset) if pager.total else []
    summary = correction_named(workspace, sent) if sent else None
    if summary and not visit.may("reader") and summary.author != workspace.actor:
        summary = None  # a producer sees only what came of its own
    return page(
        "feedback",
        visit,
        failed,
        way=way,
        mark=visit.form["mark"] or secrets.token_hex(8),
        sent=sent,
        view=summary and views_of(workspace, [summary])[0],
        placements=placement_of(workspace, sent) if summary else [],
        outlook=outlook_of(workspace, sent) if summary else [],
        taken=taken,
        newest=newest,
        gists=gists_of(workspace, [one.id for one in newest]),
        pager=pager,
    )
