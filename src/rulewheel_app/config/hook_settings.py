"""The settings of the hooks and of the team's server."""

from pydantic import BaseModel, Field, SecretStr

from rulewheel_app.local.hook_settings_copy import DEFAULT_CONTEXT_BUDGET


class HookSettings(BaseModel):
    """Part of `Settings`. `docs/reference/settings.md` explains each."""

    server_url: str | None = Field(None, pattern=r"^https?://\S+$")
    server_token: SecretStr | None = None
    background_drain: bool = True
    context_budget: int = Field(DEFAULT_CONTEXT_BUDGET, ge=0, le=8000)
