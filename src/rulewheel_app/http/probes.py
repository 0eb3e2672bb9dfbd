"""Health, readiness and metrics. They need no token, but name nothing to a stranger."""

from functools import partial

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4

from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.http.gate import Gate
from rulewheel_app.http.scrapers import is_local, projects_shown
from rulewheel_app.services.monitoring.monitor import Monitor, exposition


def probes_of(deployment: Deployment, gate: Gate) -> APIRouter:
    router, monitor = APIRouter(tags=["operations"]), Monitor(deployment)

    @router.get("/healthz")
    async def health() -> dict[str, str]:
        """The process answers."""
        return {"status": "ok"}

    @router.get("/readyz", responses={503: {"description": "It is not ready, and says why."}})
    def readiness(request: Request) -> JSONResponse:
        """It could take an event, and read the current state."""
        code, body = monitor.readiness().answer(is_local(_peer(request), request.headers))
        return JSONResponse(body, code)

    @router.get("/metrics", response_class=PlainTextResponse)
    def metrics(request: Request) -> Response:
        """For Prometheus."""
        shown = partial(projects_shown, gate, _peer(request), request.headers)
        return Response(exposition(monitor.metrics(shown)), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return router


def _peer(request: Request) -> str:
    return request.client.host if request.client else ""
