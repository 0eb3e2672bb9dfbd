"""`rulewheel schemas`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from rulewheel_app.terminal import print_json, say


def schemas(
    output: Annotated[
        Path | None,
        typer.Option(help="Write TYPE.json files and asyncapi.json to this folder, not to stdout."),
    ] = None,
    topics: Annotated[
        bool, typer.Option("--asyncapi", help="Print the AsyncAPI document of the topics instead.")
    ] = False,
) -> None:
    """Print the JSON Schema of every event type."""
    from rulewheel.events.asyncapi import asyncapi
    from rulewheel.events.wire import PAYLOADS, json_schema

    by_type = {name: json_schema(payload) for name, payload in sorted(PAYLOADS.items())}
    if output is None:
        print_json(asyncapi() if topics else by_type)
        return
    output.mkdir(parents=True, exist_ok=True)
    for name, schema in (by_type | {"asyncapi": asyncapi()}).items():
        (output / f"{name}.json").write_text(json.dumps(schema, indent=2) + "\n", newline="\n")
    say(f"Wrote {len(by_type)} schemas and asyncapi.json to {output}.")
