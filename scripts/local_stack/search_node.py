"""What Elasticsearch and OpenSearch have in common."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from local_stack import account, java, web
from local_stack.server import Site

HEAP = "512m"
LOGGING = {
    "appender.console.type": "Console",
    "appender.console.name": "console",
    "appender.console.layout.type": "PatternLayout",
    "appender.console.layout.pattern": "%d %p %c{1} %m%n",
    "rootLogger.level": "info",
    "rootLogger.appenderRef.console.ref": "console",
}


def configure(
    site: Site, engine: str, settings: Mapping[str, object], options: Sequence[str] = ()
) -> Path:
    """The folder of settings for one node that writes nothing into its shared installation."""
    common = {
        "cluster.name": "rulewheel",
        "node.name": engine,
        "discovery.type": "single-node",
        "network.host": "127.0.0.1",
        "http.port": site.ports[0],
        "transport.port": site.ports[1],
        "path.data": str(site.folder / "data"),
        "path.logs": str(site.folder / "logs"),
        # A development disk is often over 90% full, which would make the indices read-only.
        "cluster.routing.allocation.disk.threshold_enabled": False,
    }
    temporary = account.make_folder(site.folder / "tmp")
    jvm = [
        *java.options(HEAP),
        f"-Xms{HEAP}",
        "-XX:-AlwaysPreTouch",
        f"-Djava.io.tmpdir={temporary}",
        *options,
    ]
    folder = account.make_folder(site.folder / "config")
    account.write(folder / f"{engine}.yml", json.dumps({**common, **settings}, indent=2))
    account.write(folder / "jvm.options", "\n".join(jvm))
    account.write(folder / "log4j2.properties", java.properties(LOGGING))
    return folder


def probe(site: Site) -> None:
    # Yellow means that the indices from before a restart can be read again.
    web.expect_ok(site, "/_cluster/health?wait_for_status=yellow&timeout=1s")


def variables(site: Site, engine: str) -> dict[str, str]:
    return {"RULEWHEEL_SEARCH_URL": web.url(site), "RULEWHEEL_SEARCH_ENGINE": engine}
