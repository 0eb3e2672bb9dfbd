"""The command line of `scripts/stack`."""

import argparse
import os
import sys

from local_stack.errors import StackError
from local_stack.postgres import Postgres
from local_stack.server import Server
from local_stack.service import Service

# In the order in which they start.
SERVERS: tuple[Server, ...] = (Postgres(),)
COMMANDS = {
    "up": "install and start the servers that are not running",
    "down": "stop the servers, keeping their data",
    "status": "print each server's name, then up or down",
    "env": "print the NAME=value lines that point Rulewheel at the servers",
}


def parse() -> argparse.Namespace:
    names = [server.name for server in SERVERS]
    parser = argparse.ArgumentParser(
        prog="scripts/stack", description="Run this checkout's servers on loopback."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        command.add_argument(
            "servers", nargs="*", metavar="SERVER", help=f"{', '.join(names)} (default: all)"
        )
        if name == "down":
            command.add_argument("--purge", action="store_true", help="delete their data too")
    arguments = parser.parse_args()
    if unknown := sorted(set(arguments.servers) - set(names)):
        parser.error(f"no server is named {unknown[0]}; choose from {', '.join(names)}")
    arguments.servers = arguments.servers or names
    return arguments


def run(arguments: argparse.Namespace) -> None:
    services = [Service(server) for server in SERVERS if server.name in arguments.servers]
    match arguments.command:
        case "up":
            for service in services:
                service.up()
        case "down":
            for service in reversed(services):
                service.down(purge=arguments.purge)
        case "status":
            print("\n".join(service.status() for service in services))
        case "env":
            variables = [pair for service in services for pair in service.variables().items()]
            print("\n".join(f"{name}={value}" for name, value in variables))


def main() -> None:
    arguments = parse()
    # The servers' user must be able to read what root installs.
    os.umask(0o022)
    try:
        run(arguments)
    except (StackError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
