"""Starting the server."""

import signal
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from threading import Thread

import structlog
import uvicorn
from fastapi import FastAPI

from rulewheel.domain.api_tokens import new_secret
from rulewheel.errors import RulewheelError
from rulewheel.meta.chosen_rules import check_rules
from rulewheel_app.agents.shell_detection import acting_for
from rulewheel_app.config.identity import actor_of, project_of
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.http.gate import is_loopback
from rulewheel_app.http.listening import listen, resolved, url_of
from rulewheel_app.json_logs import log_as_json
from rulewheel_app.local.private_files import write_bytes
from rulewheel_app.server.app import create_app
from rulewheel_app.services.admin.tokens import all_tokens
from rulewheel_app.services.workspace import Workspace

_SECONDS_TO_FINISH = 10
_log = structlog.get_logger()


def run_server(
    settings: Settings,
    folder: Path,
    host: str,
    ports: Sequence[int],
    build: Callable[[Workspace, bool, str], FastAPI] = create_app,
    browse: bool = False,
    path: str = "/",
) -> None:
    check_rules(settings.meta_loop)
    family, address = resolved(host)
    exposed = not is_loopback(address)
    with closing(Deployment(settings, _notify, folder=folder)) as deployment:
        tokens, secret = all_tokens(deployment), new_secret()
        if exposed and all(token.status(deployment.clock()) != "live" for token in tokens):
            raise RulewheelError(
                f"listening on {host} needs a live token: run `rulewheel tokens create` first"
            )
        # Built now, so that a wrong setting stops the start and no two threads build one each.
        _ = deployment.projections, settings.kafka_servers or deployment.context
        workspace = Workspace(
            deployment, project_of(settings, folder), acting_for(actor_of(settings, folder)), folder
        )
        server = server_of(build(workspace, exposed, secret))
        with closing(listen(family, address, ports)) as listener:
            log_as_json()
            # Uvicorn raises the signal again once it has stopped, which would skip the closing.
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, server.handle_exit)
            url = url_of(listener)
            _log.info("listening", url=url, project=workspace.project)
            # On stdout, since the log is kept, and sent on.
            link = url + path + ("" if tokens else f"?token={secret}")
            print(link, flush=True)
            if browse:  # in a thread, since a browser in the terminal would wait for the page
                page = _page_leading_to(link, settings.home)
                Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
            server.run([listener])


def server_of(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    return uvicorn.Server(config)


def _page_leading_to(link: str, home: Path) -> Path:
    """Every account on the machine can read a browser's arguments."""
    page = home / "console.html"
    write_bytes(str(page), f'<meta http-equiv="refresh" content="0;url={link}">'.encode())
    return page


@lru_cache(maxsize=16)  # every drain would repeat it
def _notify(message: str) -> None:
    _log.warning("notice", message=message)
