"""Health, readiness and metrics. They need no token, but name nothing to a stranger."""

from functools import partial

from anyio import CapacityLimiter
from anyio.to_thread import run_sync
from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4

from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.http.gate import Gate
from rulewheel_app.http.scrapers import is_local, projects_shown
from rulewheel_app.services.monitoring.monitor import Monitor, exposition


def probes_of(deployment: Deployment, gate: Gate) -> APIRouter:
    router, monitor = APIRouter(tags=["operations"]), Monitor(deployment)
    threads = CapacityLimiter(20)  # their own, since in an outage the others may all be waiting

    @router.get("/healthz")
    async def health() -> dict[str, str]:
        """The process answers."""
        return {"status": "ok"}

    @router.get("/readyz", responses={503: {"description": "It is not ready, and says why."}})
    async def readiness(request: Request) -> JSONResponse:
        """It could take an event, and read the current state."""
        found = await run_sync(monitor.readiness, limiter=threads)
        code, body = found.answer(is_local(_peer(request), request.headers))
        return JSONResponse(body, code)

    @router.get("/metrics", response_class=PlainTextResponse)
    async def metrics(request: Request) -> Response:
        """For Prometheus."""
        shown = partial(projects_shown, gate, _peer(request), request.headers)
        body = await run_sync(exposition, monitor.metrics(shown), limiter=threads)
        return Response(body, media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return router


def _peer(request: Request) -> str:
    return request.client.host if request.client else ""
