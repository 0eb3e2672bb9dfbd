"""Commands that only a cluster has."""

from typing import Annotated

import typer

from rulewheel.domain.worker_roles import Role
from rulewheel.errors import WrongCallError
from rulewheel_app.cli.session import session_of

topics = typer.Typer(help="Set up Kafka.", no_args_is_help=True)
# 8379 is left to `mcp --http`. The last is any that is free.
_PORTS = (8378, *range(8380, 8400), 0)


@topics.command()
def create(context: typer.Context) -> None:
    """Create the topics that are missing. A worker does so too when it starts."""
    from rulewheel_app.deployment.deployment import create_missing_topics

    created = create_missing_topics(session_of(context).settings)
    print("\n".join(f"Created {name}" for name in created) or "All topics exist.")


def worker(
    context: typer.Context,
    role: Annotated[
        list[Role] | None, typer.Option(help="Only this role. Repeat for more.")
    ] = None,
    metrics_port: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65535,
            help="Serve /metrics, /healthz and /readyz here; 0 for none. "
            "[default: 8378, or else the first that is free from 8380]",
        ),
    ] = None,
    metrics_host: Annotated[str, typer.Option(help="The address for those.")] = "127.0.0.1",
    stuck_after: Annotated[
        float, typer.Option(min=1, help="Seconds on one piece of work after which /healthz fails.")
    ] = 900,
) -> None:
    """Process the topics, and keep search and the graph current. Run as many as you need."""
    from rulewheel_app.http.worker_probes import serve_probes
    from rulewheel_app.services.admin.run_worker import run_worker
    from rulewheel_app.services.monitoring.worker_status import WorkerStatus

    settings = session_of(context).settings
    if not settings.kafka_servers:
        raise WrongCallError(
            "a worker needs the kafka_servers setting. Without Kafka, none is needed."
        )
    roles = list(dict.fromkeys(role or Role))
    status = WorkerStatus(roles, stuck_after)

    def listen() -> None:
        if metrics_port != 0:
            serve_probes(status, metrics_host, [metrics_port] if metrics_port else _PORTS)

    raise typer.Exit(run_worker(settings, roles, status, listen))
