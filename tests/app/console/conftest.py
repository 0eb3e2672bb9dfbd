from collections.abc import Iterator

import pytest
from playwright.sync_api import Browser, Page, expect

from tests.app.console.browsing import chromium
from tests.app.http.api import Api, in_thread
from tests.app.http.conftest import _no_logs  # noqa: F401
from tests.support.cli import Cli

expect.set_options(timeout=30_000)


# Playwright keeps an event loop running, which other modules' tests must not inherit.
@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with chromium() as launched:
        yield launched


@pytest.fixture
def api(cli: Cli) -> Iterator[Api]:
    with in_thread(cli.home) as served:
        served.headers["Accept"] = "text/html"
        yield served


@pytest.fixture
def page(browser: Browser, api: Api) -> Iterator[Page]:
    """A page may load nothing from elsewhere, break no policy, and raise no error."""
    own, faults = str(api.base_url), []
    with browser.new_context(base_url=own) as context:
        page = context.new_page()
        page.goto(f"/?token={api.secret}")
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        yield page
    assert faults == []
