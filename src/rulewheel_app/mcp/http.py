"""MCP over streamable HTTP, behind the API's gate. It has no route that could approve."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import ClassVar

from fastapi import FastAPI, HTTPException, Request
from mcp.server.mcpserver import Context
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import BaseModel

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.values import Name, valid
from rulewheel.errors import RulewheelError
from rulewheel.ids import content_id
from rulewheel_app.http.bodies import MAX_BODY_BYTES
from rulewheel_app.http.callers import Caller
from rulewheel_app.http.gate import Gate
from rulewheel_app.http.middleware import Guarded, RequestObserver
from rulewheel_app.http.probes import probes_of
from rulewheel_app.mcp.server import create_server
from rulewheel_app.services.admin.background_runner import Drainer
from rulewheel_app.services.workspace import Workspace

PATH = "/api/mcp"  # the gate asks for a token under /api


class _Query(BaseModel):
    project_id: Name | None


@dataclass(frozen=True)
class _Http:
    is_local: ClassVar[bool] = False

    own: Workspace
    drainer: Drainer

    def workspace(self, context: Context, writing: bool, reviewing: bool) -> Workspace:
        """Every role may read: a producer that could not read the rules could not follow them."""
        request = context.request_context.request
        assert isinstance(request, Request)
        query = valid(_Query, project_id=request.query_params.get("project_id"))
        caller = Caller(request.state.token, query.project_id, self.own, self.drainer)
        try:
            if reviewing:  # tasks hold people's prompts
                caller.require()
            elif writing:
                caller.require(TokenRole.PRODUCER)
            workspace = caller.workspace()
        except HTTPException as error:
            raise RulewheelError(error.detail) from error
        # The server's checkout says nothing of another project's repository.
        return (
            workspace if workspace.project == self.own.project else replace(workspace, folder=None)
        )

    def conversation(self, workspace: Workspace) -> str:
        """No state is kept between requests, so a caller's day counts as one."""
        return content_id("mcp", workspace.actor, workspace.deployment.clock().date().isoformat())

    def wake(self, project: str) -> None:
        self.drainer.wake(project)


def create_app(workspace: Workspace, exposed: bool, secret: str | None = None) -> FastAPI:
    deployment = workspace.deployment
    drainer = Drainer(deployment)
    server = create_server(_Http(workspace, drainer))
    transport = server.streamable_http_app(
        streamable_http_path=PATH,
        json_response=True,
        stateless_http=True,
        max_request_body_size=MAX_BODY_BYTES,
        # The gate checks Host and Origin, and lets a token's holder come by any name.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        drainer.start()
        async with server.session_manager.run():
            yield
        drainer.stop()

    app = FastAPI(lifespan=lifespan, openapi_url=None, redirect_slashes=False)
    gate = Gate(deployment, exposed, secret)
    app.include_router(probes_of(deployment, gate))
    app.router.routes += transport.routes
    app.add_middleware(Guarded, gate=gate)
    app.add_middleware(RequestObserver)
    return app
