"""Who is at the console, on which project, and what they sent."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from typing import Annotated
from urllib.parse import parse_qsl, urlencode

from fastapi import Depends, HTTPException, Query, Request
from starlette.concurrency import run_in_threadpool

from rulewheel.domain.api_tokens import EVERY_PROJECT, ApiToken, TokenRole
from rulewheel.domain.values import Name
from rulewheel.errors import NotFoundError
from rulewheel_app.http.bodies import read_body
from rulewheel_app.http.callers import Caller
from rulewheel_app.services.admin.upkeep import known_projects
from rulewheel_app.services.workspace import Workspace

_TYPED = (
    *("text", "path", "before", "after", "original_diff", "corrected_diff"),
    *("statement", "rationale", "scope", "check", "reason"),
)
_LARGEST_FORM = 2 * 1024 * 1024


class Form(dict[str, str]):
    """A field that was not sent is empty."""

    def __missing__(self, name: str) -> str:
        return ""

    def touched(self, names: Iterable[str]) -> dict[str, str]:
        """Those that differ from what the form was first filled with."""
        sent = (name for name in names if name in self)
        return {
            name: self[name] for name in sent if self[name].strip() != self[f"was_{name}"].strip()
        }

    @property
    def typed(self) -> dict[str, str]:
        """What a person wrote, and would have to write again."""
        return {n: self[n] for n in _TYPED if self[n].strip() not in ("", self[f"was_{n}"].strip())}


@dataclass(frozen=True)
class Visit:
    caller: Caller
    workspace: Workspace
    form: Form

    @property
    def own_view(self) -> Workspace:
        """This machine's personal rules are shown only to the person whose they are."""
        return replace(self.workspace, has_personal_rules=self.caller.is_at_own_machine)

    def may(self, role: str) -> bool:
        token = self.caller.token
        return token is None or token.role in (role, TokenRole.MAINTAINER)

    def link(self, path: str, fragment: str = "", **query: object) -> str:
        """It stays with the project. What is empty, and a page number of 1, are left out."""
        given = {
            k: v for k, v in (query | {"project_id": self.caller.asked}).items() if v and v != 1
        }
        return f"{path}{'?' * bool(given)}{urlencode(given)}{'#' * bool(fragment)}{fragment}"

    def projects(self) -> list[str]:
        token = self.caller.token
        if token and EVERY_PROJECT not in token.projects:
            return list(token.projects)
        return sorted({self.workspace.project, *known_projects(self.workspace.deployment)})


def cookie_name(request: Request) -> str:
    """A host's ports share its cookies, and each run on this machine has its own secret."""
    own = not request.app.state.gate.takes_tokens()
    return f"rulewheel_run_{request.url.port}" if own else "rulewheel_token"


async def form_of(request: Request) -> Form:
    """A browser says where a form comes from, and a cookie alone proves nothing."""
    headers = request.headers
    site, origin = headers.get("sec-fetch-site"), headers.get("origin")
    elsewhere = origin is not None and origin.partition("://")[2] != headers.get("host", "").lower()
    if site not in ("same-origin", "none") if site else elsewhere:
        raise HTTPException(403, "the form came from another site, so nothing was done")
    text = (await read_body(request, _LARGEST_FORM)).decode(errors="replace")
    # A browser sends every line end as CRLF.
    form = Form((k, v.replace("\r\n", "\n")) for k, v in parse_qsl(text, keep_blank_values=True))
    request.state.form = form
    return form


def address_of(request: Request) -> str:
    url = request.url
    return url.path + "?" * bool(url.query) + url.query


def _visit(*roles: TokenRole) -> Callable[..., Awaitable[Visit]]:
    async def visit(request: Request, project_id: Annotated[Name | None, Query()] = None) -> Visit:
        shared = request.app.state
        # First, so that any refusal or outage can give back what was typed.
        form = await form_of(request) if request.method == "POST" else Form()
        secret = request.cookies.get(await run_in_threadpool(cookie_name, request))
        token = await run_in_threadpool(shared.gate.admit, request.headers, secret)
        caller = Caller(token, project_id, shared.workspace, shared.drainer)
        if not project_id and token and _is_elsewhere(token, shared.workspace.project):
            caller = replace(caller, asked=token.projects[0])
        await run_in_threadpool(shared.settings_watch.follow_if_sound)
        workspace = await run_in_threadpool(_workspace_of, caller)
        request.state.visit = found = Visit(caller, workspace, form)
        caller.require(*roles)
        return found

    return visit


def _workspace_of(caller: Caller) -> Workspace:
    """A mistyped project would look like an empty one, and a form would make it."""
    workspace, token = caller.workspace(), caller.token
    named = (caller.own.project, *(token.projects if token else ()))
    is_expected = not caller.asked or workspace.project in named
    if is_expected or caller.asked in known_projects(workspace.deployment) or workspace.is_known():
        return workspace
    raise NotFoundError(f"there is no project `{workspace.project}` here")


def _is_elsewhere(token: ApiToken, project: str) -> bool:
    return {project, EVERY_PROJECT}.isdisjoint(token.projects)


Anyone = Annotated[Visit, Depends(_visit(*TokenRole))]
Producer = Annotated[Visit, Depends(_visit(TokenRole.PRODUCER))]
Reader = Annotated[Visit, Depends(_visit(TokenRole.READER))]
Maintainer = Annotated[Visit, Depends(_visit())]
