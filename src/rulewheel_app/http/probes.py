"""Health, readiness and metrics. They need no token, so they name no project and no address."""

from collections.abc import Callable

import structlog
from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from prometheus_client import REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4

from rulewheel.errors import OutageError
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_streams.jobs.meta_metrics import MetaCollector
from rulewheel_streams.runners.lag_metrics import LagCollector

_log = structlog.get_logger()


def probes_of(deployment: Deployment) -> APIRouter:
    router, lag = APIRouter(tags=["operations"]), CollectorRegistry()
    lag.register(LagCollector(deployment.store, deployment.followers))
    lag.register(MetaCollector(deployment.store, deployment.settings.meta_loop))

    def use_database() -> None:
        with deployment.store.reading("") as state:
            state.steps.last()

    @router.get("/healthz")
    async def health() -> dict[str, str]:
        """The process answers."""
        return {"status": "ok"}

    @router.get("/readyz", responses={503: {"description": "The database or the log is down."}})
    def readiness() -> JSONResponse:
        """It could take an event, and read the state."""
        checks = {"database": _tried(use_database), "log": _tried(deployment.log.check)}
        if down := [name for name, result in checks.items() if result != "ok"]:
            detail = f"cannot use the {' and the '.join(down)}"
            return JSONResponse({"status": "unavailable", "detail": detail, **checks}, 503)
        return JSONResponse({"status": "ok", **checks})

    @router.get("/metrics", response_class=PlainTextResponse)
    def metrics() -> Response:
        """For Prometheus."""
        text = generate_latest(REGISTRY) + generate_latest(lag)
        return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return router


def _tried(check: Callable[[], None]) -> str:
    try:
        check()
    except OutageError as error:
        _log.warning("outage", role="readiness", cause=str(error))
        return "unavailable"
    return "ok"
