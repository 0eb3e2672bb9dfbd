"""Which token goes to which address."""

import os
from pathlib import Path

from rulewheel.errors import WrongCallError
from rulewheel_app.config.settings import FILE_NAME, PUBLIC_API, Settings, written_settings


def token_for(settings: Settings, folder: Path) -> str | None:
    """GitHub's own variables serve only github.com, which issued them."""
    is_public = settings.github_api_url.rstrip("/") == PUBLIC_API
    if settings.github_token:
        token = settings.github_token.get_secret_value()
    else:
        token = (os.getenv("GH_TOKEN") or os.getenv("GITHUB_TOKEN") or "") if is_public else ""
    written = written_settings(folder)
    chosen_by_file = "github_api_url" in written and not os.getenv("RULEWHEEL_GITHUB_API_URL")
    if token and chosen_by_file and not is_public and written.get("github_token") != token:
        # The file comes with the repository, so it may be a stranger's.
        raise WrongCallError(
            f"{FILE_NAME} may not say where your GitHub token goes: set RULEWHEEL_GITHUB_API_URL"
        )
    token = token.strip()
    if not (token.isascii() and token.isprintable()):
        raise WrongCallError("github_token holds characters that no token has")
    return token or None
