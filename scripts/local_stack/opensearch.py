"""OpenSearch with its standard modules and no plugins."""

import signal

from local_stack import conda, java, search_node, web
from local_stack.account import Command
from local_stack.server import Site

PACKAGE = "opensearch=3.5"
# From its own jvm.options, which the stack's replaces.
OPTIONS = ["-javaagent:agent/opensearch-agent.jar"]


class OpenSearch:
    name = "opensearch"
    port_count = 2
    stop_signal = signal.SIGTERM

    def prepare(self, site: Site) -> Command:
        home = conda.provide(PACKAGE, java.PACKAGE) / "libexec" / "opensearch"
        # The package leaves this empty folder out, and the servers' user may not make it.
        (home / "plugins").mkdir(exist_ok=True)
        return [
            "env",
            f"OPENSEARCH_JAVA_HOME={java.home()}",
            f"OPENSEARCH_PATH_CONF={search_node.configure(site, self.name, {}, OPTIONS)}",
            f"OPENSEARCH_TMPDIR={site.folder / 'tmp'}",
            home / "bin" / "opensearch",
        ]

    def probe(self, site: Site) -> None:
        search_node.probe(site)

    def variables(self, site: Site) -> dict[str, str]:
        return {**search_node.variables(site, self.name), "RULEWHEEL_OPENSEARCH_URL": web.url(site)}
