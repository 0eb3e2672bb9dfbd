"""Signing in with one of the API's tokens, or by the address that the server printed."""

import re
from http import HTTPStatus
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.errors import OutageError
from rulewheel_app.console.render import Failure, failure, page, see
from rulewheel_app.console.visits import Form, address_of, cookie_name, form_of

router = APIRouter()
_OWN_PAGE = re.compile(r"/(?![/\\])[\x21-\x7e]*")
_SECONDS_SIGNED_IN = 14 * 24 * 3600


def ask_to_sign_in(request: Request) -> Response:
    """A form that was sent is held in the page, and sent on after the sign-in."""
    to = address_of(request)
    if request.method == "GET":
        return see(f"/sign-in?{urlencode({'to': to})}")
    form = Form(getattr(request.state, "form", {}), resend="true")
    answer = _page(request, to, form=form)
    answer.status_code = HTTPStatus.UNAUTHORIZED
    return answer


class SignInByAddress:
    """It sends the browser on at once, so that no page, and so no Referer, holds the secret."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_page = scope.get("method") == "GET" and not scope["path"].startswith("/api")
        if not (is_page and "token" in (request := Request(scope)).query_params):
            return await self._app(scope, receive, send)
        url, secret = request.url.remove_query_params("token"), request.query_params["token"]
        answer = see(_own_page(url.path + "?" * bool(url.query) + url.query))
        if request.app.state.gate.is_the_runs(secret):
            await run_in_threadpool(_remember, request, answer, secret)
        return await answer(scope, receive, send)


@router.get("/sign-in")
def ask(request: Request, to: str = "/") -> Response:
    return _page(request, to)


@router.post("/sign-in")
def sign_in(request: Request, form: Annotated[Form, Depends(form_of)]) -> Response:
    secret = form["token"].strip().rpartition("?token=")[2]
    try:
        # With none, the person may have signed in meanwhile in another tab.
        secret = secret or request.cookies.get(cookie_name(request), "")
        token = request.app.state.gate.holder_of(secret)
    except (HTTPException, OutageError) as refusal:
        return _page(request, form["to"], failure(refusal), form)
    is_producer = token and token.role is TokenRole.PRODUCER
    answer = see("/feedback" if is_producer and not form["resend"] else _own_page(form["to"]))
    if form["resend"]:
        answer.status_code = HTTPStatus.TEMPORARY_REDIRECT
    _remember(request, answer, secret)
    return answer


@router.post("/sign-out", dependencies=[Depends(form_of)])
def sign_out(request: Request) -> Response:
    answer = see("/sign-in")
    answer.delete_cookie(cookie_name(request))
    return answer


def _page(
    request: Request, to: str, failed: Failure | None = None, form: Form | None = None
) -> Response:
    form, tokens = form or Form(), request.app.state.gate.takes_tokens()
    values = {"to": _own_page(to), "tokens": tokens, "form": form, "resend": form["resend"]}
    return page("sign_in", None, failed, **values)


def _own_page(link: str) -> str:
    return link if _OWN_PAGE.fullmatch(link) else "/"


def _remember(request: Request, answer: Response, secret: str) -> None:
    secure = request.headers.get("origin", request.url.scheme).startswith("https")
    answer.set_cookie(
        cookie_name(request), secret, _SECONDS_SIGNED_IN, secure=secure, httponly=True
    )
