"""Run a publisher that uses CloudEvents' JavaScript SDK against a cluster, and be its maintainer.

Usage: python -m benchmarks.publisher.run

It needs node and npm.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from tests.app.http.api import started
from tests.support.cluster import cluster, eventually
from tests.support.stacks import own_stack

CORRECTIONS = 4


def main(folder):
    for name in ("package.json", "publisher.cjs"):
        shutil.copy(Path(__file__).with_name(name), folder)
    install = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"]
    subprocess.run(install, cwd=folder, check=True)
    with redirect_stdout(sys.stderr), cluster(folder) as team:
        cli = team.cli.using(project="shop")
        token = cli.ok("tokens", "create", "review-bot", "--role", "producer").stdout.strip()
        with started(cli, folder / "server.log", "serve") as address:
            known = {"BROKER": team.broker.servers, "NAMESPACE": team.namespace, "TOKEN": token}
            known |= {"API": address.removesuffix("/"), "PATH": os.environ["PATH"]}
            with subprocess.Popen(["node", "publisher.cjs"], cwd=folder, env=known) as publisher:

                def ready():
                    return [p for p in cli.items("proposals") if p["cluster_size"] == CORRECTIONS]

                eventually(lambda: publisher.poll() is not None or ready())
                for proposal in ready():
                    cli.approve(proposal["id"])
    return publisher.returncode


if __name__ == "__main__":
    with own_stack("publisher", ("postgres", "kafka")), tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
