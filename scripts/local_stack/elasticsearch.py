"""Elasticsearch's core, as Elastic publishes it for testing plugins: most modules are absent."""

import signal
import zipfile
from pathlib import Path

from local_stack import cache, java, maven, search_node
from local_stack.account import Command
from local_stack.server import Site

VERSION = "8.19.21"
ARTIFACT = f"org.elasticsearch.distribution.integ-test-zip:elasticsearch:{VERSION}"
SETTINGS = {
    "xpack.security.enabled": False,
    "telemetry.metrics.enabled": False,
    "telemetry.tracing.enabled": False,
}


class Elasticsearch:
    name = "elasticsearch"
    port_count = 2
    stop_signal = signal.SIGTERM

    def prepare(self, site: Site) -> Command:
        home = cache.provide(f"elasticsearch {VERSION}", _install) / f"elasticsearch-{VERSION}"
        return [
            "env",
            f"ES_JAVA_HOME={java.home()}",
            f"ES_PATH_CONF={search_node.configure(site, self.name, SETTINGS)}",
            f"ES_TMPDIR={site.folder / 'tmp'}",
            "CLI_JAVA_OPTS=-XX:TieredStopAtLevel=1",
            home / "bin" / "elasticsearch",
        ]

    def probe(self, site: Site) -> None:
        search_node.probe(site)

    def variables(self, site: Site) -> dict[str, str]:
        return search_node.variables(site, self.name)


def _install(folder: Path) -> None:
    maven.download((ARTIFACT,), folder, kind="zip")
    (download,) = folder.glob("*.zip")
    with zipfile.ZipFile(download) as archive:
        archive.extractall(folder)
    download.unlink()
    # zipfile drops the modes.
    for script in folder.glob("*/bin/*"):
        script.chmod(0o755)
