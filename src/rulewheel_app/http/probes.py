"""Health, readiness and metrics. They need no token, so they name no project and no address."""

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from prometheus_client import REGISTRY, generate_latest
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4

from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.services.admin.readiness import readiness_of, stored_metrics


def probes_of(deployment: Deployment) -> APIRouter:
    router, lag = APIRouter(tags=["operations"]), stored_metrics(deployment)

    @router.get("/healthz")
    async def health() -> dict[str, str]:
        """The process answers."""
        return {"status": "ok"}

    @router.get("/readyz", responses={503: {"description": "The database or the log is down."}})
    def readiness() -> JSONResponse:
        """It could take an event, and read the state."""
        checks = readiness_of(deployment)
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
