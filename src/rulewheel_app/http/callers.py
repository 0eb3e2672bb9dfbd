"""What a caller may do, and on which project."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import Depends, HTTPException, Query, Request
from fastapi.security import HTTPBearer

from rulewheel.domain.api_tokens import EVERY_PROJECT, ApiToken, TokenRole
from rulewheel.domain.values import Name
from rulewheel_app.services.admin.background_runner import Drainer
from rulewheel_app.services.workspace import Workspace

# The gate checks the token. This only tells OpenAPI of it.
BEARER = Depends(HTTPBearer(auto_error=False))


@dataclass(frozen=True)
class Caller:
    """Without a token it is the person who started the server. `asked` is the query's project."""

    token: ApiToken | None
    asked: str | None
    own: Workspace
    drainer: Drainer

    @property
    def is_operator(self) -> bool:
        """It may see, and deal with, what belongs to no project."""
        token = self.token
        return not token or (token.role is TokenRole.MAINTAINER and EVERY_PROJECT in token.projects)

    @property
    def is_maintainer(self) -> bool:
        return self.token is None or self.token.role is TokenRole.MAINTAINER

    @property
    def is_at_own_machine(self) -> bool:
        """Whoever started a server with a journal of its own. A team's is nobody's machine."""
        return self.token is None and not self.own.deployment.settings.database_url

    def require(self, *roles: TokenRole) -> None:
        allowed = dict.fromkeys((*roles, TokenRole.MAINTAINER))
        if self.token and self.token.role not in allowed:
            needed = " or ".join(allowed)
            raise HTTPException(403, f"this needs the role {needed}, not {self.token.role}")

    def may_see(self, project: str) -> bool:
        return not self.token or not {project, EVERY_PROJECT}.isdisjoint(self.token.projects)

    def named_project(self, in_body: str | None = None) -> str | None:
        """None when only the server's folder says which it is."""
        if in_body and self.asked and in_body != self.asked:
            raise HTTPException(422, "the query and the body name different projects")
        projects = self.token.projects if self.token else ()
        only = projects[0] if len(projects) == 1 and EVERY_PROJECT not in projects else None
        return in_body or self.asked or only or self.own.deployment.settings.project

    def workspace(self, in_body: str | None = None) -> Workspace:
        project = self.named_project(in_body) or self.own.project
        if self.token and not self.may_see(project):
            own = ", ".join(self.token.projects)
            raise HTTPException(403, f"the token is not for project {project}, only for {own}")
        self.own.deployment.screen_name(project)
        if self.token is None:
            return replace(self.own, project=project, owns_chats=True)
        return replace(self.own, project=project, actor=self.token.name, by_token=True)


def _caller(*roles: TokenRole) -> Callable[..., Caller]:
    def caller(request: Request, project_id: Annotated[Name | None, Query()] = None) -> Caller:
        shared = request.app.state
        found = Caller(request.state.token, project_id, shared.workspace, shared.drainer)
        found.require(*roles)
        return found

    return caller


Producer = Annotated[Caller, Depends(_caller(TokenRole.PRODUCER))]
Reader = Annotated[Caller, Depends(_caller(TokenRole.READER))]
Maintainer = Annotated[Caller, Depends(_caller())]
AnyRole = Annotated[Caller, Depends(_caller(*TokenRole))]
