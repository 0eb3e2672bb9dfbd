"""The application, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI, Request, Response

from rulewheel_app.console.app import add_console, error_page
from rulewheel_app.http.callers import BEARER
from rulewheel_app.http.gate import Gate
from rulewheel_app.http.middleware import API, Guarded, RequestObserver
from rulewheel_app.http.probes import probes_of
from rulewheel_app.http.problems import EXPECTED, Problem, answer_to
from rulewheel_app.http.routes import (
    calls,
    corrections,
    evaluation,
    events,
    forget,
    github,
    graph,
    lifecycle,
    meta,
    projects,
    proposals,
    reports,
    rules,
)
from rulewheel_app.http.settings_watch import SettingsWatch
from rulewheel_app.services.admin.background_runner import Drainer
from rulewheel_app.services.workspace import Workspace

_ROUTES = (
    corrections,
    proposals,
    evaluation,
    events,
    rules,
    lifecycle,
    reports,
    graph,
    meta,
    forget,
    projects,
    calls,
)


def create_app(workspace: Workspace, exposed: bool, secret: str | None = None) -> FastAPI:
    """`workspace` is the server's own. The other two are its gate's."""
    deployment = workspace.deployment
    drainer = Drainer(deployment)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        drainer.start()
        yield
        drainer.stop()

    app = FastAPI(
        title="Rulewheel",
        version=version("rulewheel"),
        lifespan=lifespan,
        docs_url=None,  # both pages load their scripts from other hosts
        redoc_url=None,
        redirect_slashes=False,
        exception_handlers=dict.fromkeys(EXPECTED, _answer_at_once),
    )
    app.state.workspace, app.state.drainer = workspace, drainer
    app.state.settings_watch = SettingsWatch(workspace)
    app.state.gate = Gate(deployment, exposed, secret)
    app.include_router(probes_of(deployment, app.state.gate))
    for routes in _ROUTES:
        app.include_router(
            routes.router,
            prefix=API,
            dependencies=[BEARER],
            responses={"4XX": {"model": Problem}, 503: {"model": Problem}},
        )
    app.include_router(github.router)
    app.include_router(events.description)
    add_console(app)
    app.add_middleware(Guarded, gate=app.state.gate)
    app.add_middleware(RequestObserver, answer=_answer)
    return app


def _answer(request: Request, error: Exception) -> Response:
    for_a_person = "text/html" in request.headers.get("accept", "")
    on_a_page = for_a_person and not request.url.path.startswith("/api")
    return error_page(request, error) if on_a_page else answer_to(error)


async def _answer_at_once(request: Request, error: Exception) -> Response:
    """Without a thread, of which an outage may have left none."""
    return _answer(request, error)
