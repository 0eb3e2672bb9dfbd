"""The command line of `scripts/stack`."""

import argparse
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from local_stack import environment
from local_stack.elasticsearch import Elasticsearch
from local_stack.errors import StackError
from local_stack.kafka import Kafka
from local_stack.neo4j import Neo4j
from local_stack.opensearch import OpenSearch
from local_stack.postgres import Postgres
from local_stack.prometheus import Prometheus
from local_stack.server import Server
from local_stack.service import Service

# A later server's variables win, so Elasticsearch is the search engine when both run.
SERVERS: tuple[Server, ...] = (
    Postgres(),
    Kafka(),
    Neo4j(),
    OpenSearch(),
    Elasticsearch(),
    Prometheus(),
)
NAMES = [server.name for server in SERVERS]
REQUIRED = ["postgres", "kafka", "neo4j", "elasticsearch"]
# What each command does, and to which servers when none is named.
COMMANDS = {
    "up": ("install and start the servers that are not running", "all but opensearch"),
    "down": ("stop the servers, keeping their data", "all"),
    "status": ("print each server's name, then up or down", "all"),
    "env": (
        "print the NAME=value lines that point Rulewheel at the servers",
        "all, but opensearch and prometheus only if they run",
    ),
}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/stack", description="Run this checkout's servers on loopback."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (summary, default) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        command.add_argument(
            "servers", nargs="*", metavar="SERVER", help=f"{', '.join(NAMES)} (default: {default})"
        )
        if name == "down":
            command.add_argument("--purge", action="store_true", help="delete their data too")
        if name == "env":
            command.add_argument(
                "--for-tests",
                action="store_true",
                help="print the RULEWHEEL_TEST_* variables, installing the programs that they name",
            )
    arguments = parser.parse_args()
    if unknown := sorted(set(arguments.servers) - set(NAMES)):
        parser.error(f"no server is named {unknown[0]}; choose from {', '.join(NAMES)}")
    return arguments


def default_servers(command: str) -> list[str]:
    match command:
        case "up":
            return [*REQUIRED, "prometheus"]
        case "env":
            return REQUIRED + [server.name for server in SERVERS if Service(server).is_running()]
        case _:
            return NAMES


def in_parallel(action: Callable[[Service], None], services: list[Service]) -> None:
    """One server's failure neither stops the others nor hides theirs."""
    with ThreadPoolExecutor(len(services)) as pool:
        outcomes = [pool.submit(action, service) for service in services]
    failures = []
    for outcome in outcomes:
        try:
            outcome.result()
        except (StackError, OSError) as error:
            failures.append(str(error))
    if failures:
        raise StackError("\n\n".join(failures))


def run(arguments: argparse.Namespace) -> None:
    names = arguments.servers or default_servers(arguments.command)
    services = [Service(server) for server in SERVERS if server.name in names]
    match arguments.command:
        case "up":
            in_parallel(Service.up, services)
        case "down":
            in_parallel(lambda service: service.down(purge=arguments.purge), services)
        case "status":
            print("\n".join(service.status() for service in services))
        case "env":
            variables = dict(pair for service in services for pair in service.variables().items())
            select = environment.for_tests if arguments.for_tests else environment.for_commands
            print("\n".join(f"{name}={value}" for name, value in select(variables).items()))


def main() -> None:
    arguments = parse()
    # The servers' user must be able to read what root installs.
    os.umask(0o022)
    code = 0
    try:
        run(arguments)
    except (StackError, OSError) as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        code = 1
    sys.stdout.flush()
    # After an install, the interpreter can crash as it shuts down around rattler's threads.
    os._exit(code)


if __name__ == "__main__":
    main()
