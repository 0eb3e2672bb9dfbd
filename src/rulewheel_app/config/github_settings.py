"""How GitHub is reached."""

from pydantic import BaseModel, Field, SecretStr

PUBLIC_API = "https://api.github.com"


class GitHubSettings(BaseModel):
    """Part of `Settings`. `docs/reference/settings.md` explains each."""

    github_api_url: str = Field(PUBLIC_API, pattern=r"^https?://[^/?#@\s]+(?:/[^?#\s]*)?$")
    github_token: SecretStr | None = None
    github_webhook_secret: SecretStr | None = None
