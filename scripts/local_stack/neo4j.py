"""Neo4j Community, over Bolt only, with a password."""

import signal

from local_stack import account, java, maven
from local_stack.account import Command
from local_stack.errors import StackError
from local_stack.server import Site

ARTIFACT = "org.neo4j:neo4j:5.26.30"
HEAP = "512m"
USER = "neo4j"
OPENS = [
    f"--add-opens=java.base/{package}=ALL-UNNAMED"
    for package in ("java.nio", "java.io", "sun.nio.ch")
]


class Neo4j:
    name = "neo4j"
    port_count = 1
    stop_signal = signal.SIGTERM

    def prepare(self, site: Site) -> Command:
        launch = java.command(maven.libraries(ARTIFACT), HEAP, *OPENS)
        settings = account.make_folder(site.folder / "conf")
        account.write(settings / "neo4j.conf", _settings(site))
        if not (site.folder / "data" / "dbms" / "auth.ini").exists():
            account.run(
                [*launch, "org.neo4j.cli.AdminTool", "dbms", "set-initial-password", site.password],
                site.folder,
                variables={"NEO4J_HOME": str(site.folder), "NEO4J_CONF": str(settings)},
            )
        return [
            *launch,
            "org.neo4j.server.CommunityEntryPoint",
            f"--home-dir={site.folder}",
            f"--config-dir={settings}",
            "--console-mode",
        ]

    def probe(self, site: Site) -> None:
        # Imported late, since only `up` needs it.
        from neo4j import GraphDatabase
        from neo4j.exceptions import DriverError, Neo4jError

        try:
            with (
                GraphDatabase.driver(_url(site), auth=(USER, site.password)) as driver,
                driver.session() as session,
            ):
                session.run("RETURN 1").consume()
        except (DriverError, Neo4jError) as error:
            raise StackError(f"Neo4j does not answer: {error}") from error

    def variables(self, site: Site) -> dict[str, str]:
        return {
            "RULEWHEEL_GRAPH_URL": _url(site),
            "RULEWHEEL_GRAPH_USER": USER,
            "RULEWHEEL_GRAPH_PASSWORD": site.password,
        }


def _url(site: Site) -> str:
    return f"bolt://127.0.0.1:{site.ports[0]}"


def _settings(site: Site) -> str:
    address = f"127.0.0.1:{site.ports[0]}"
    return java.properties(
        {
            "server.bolt.enabled": "true",
            "server.bolt.listen_address": address,
            "server.bolt.advertised_address": address,
            # Otherwise stopping takes ten seconds.
            "internal.dbms.bolt.netty_server_shutdown_quiet_period": 0,
            "server.http.enabled": "false",
            "server.https.enabled": "false",
            "dbms.security.auth_enabled": "true",
            # A test of a wrong password must not lock the other tests out.
            "dbms.security.auth_max_failed_attempts": 0,
            "dbms.usage_report.enabled": "false",
            "client.allow_telemetry": "false",
            "server.bolt.telemetry.enabled": "false",
            "server.memory.pagecache.size": "64m",
            # By default each database takes 256 MB of disk at once.
            "db.tx_log.preallocate": "false",
            "db.tx_log.rotation.retention_policy": "keep_none",
        }
    )
