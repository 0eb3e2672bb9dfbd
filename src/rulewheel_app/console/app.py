"""The console, put together."""

from http import HTTPStatus
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.staticfiles import StaticFiles

from rulewheel.domain.values import cause_in_words
from rulewheel_app.console.pages import (
    change_rule,
    feedback,
    inbox,
    meta_loop,
    overview,
    reading,
    report,
    rules,
    sign_in,
)
from rulewheel_app.console.render import failure, page
from rulewheel_app.console.visits import Form, address_of
from rulewheel_app.services.review.replay.memory import ReplayMemory

_FROM_THE_ROUTER = {
    HTTPStatus.NOT_FOUND.phrase: "There is no page at this address.",
    HTTPStatus.METHOD_NOT_ALLOWED.phrase: "This address cannot be used that way. Nothing was done.",
}


def add_console(app: FastAPI) -> None:
    app.state.replays = ReplayMemory(lasts=True)
    for part in (
        inbox,
        feedback,
        reading,
        rules,
        change_rule,
        report,
        overview,
        meta_loop,
        sign_in,
    ):
        app.include_router(part.router, include_in_schema=False)
    app.add_middleware(sign_in.SignInByAddress)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))


def error_page(request: Request, error: Exception) -> Response:
    failed = failure(error)
    if failed.status == 401:
        return sign_in.ask_to_sign_in(request)
    if isinstance(error, RequestValidationError):
        problem = error.errors()[0]
        cause = cause_in_words(problem).replace("'', ", "")
        failed = failed._replace(message=f"In this address, `{problem['loc'][-1]}` {cause}.")
    elif words := _FROM_THE_ROUTER.get(failed.message.removesuffix(".")):
        failed = failed._replace(message=words)
    visit, form = getattr(request.state, "visit", None), getattr(request.state, "form", Form())
    again = address_of(request) if form and failed.status >= 500 else None
    return page("error", visit, failed, form=form, again=again, status=failed.status)
