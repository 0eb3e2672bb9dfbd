"""`rulewheel schemas`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from rulewheel_app.terminal import print_json, say


def schemas(
    output: Annotated[
        Path | None, typer.Option(help="Write TYPE.json files to this folder, not to stdout.")
    ] = None,
) -> None:
    """Print the JSON Schema of every event type."""
    from rulewheel.events.wire import PAYLOADS, json_schema

    by_type = {name: json_schema(payload) for name, payload in sorted(PAYLOADS.items())}
    if output is None:
        print_json(by_type)
        return
    output.mkdir(parents=True, exist_ok=True)
    for name, schema in by_type.items():
        (output / f"{name}.json").write_text(json.dumps(schema, indent=2) + "\n", newline="\n")
    say(f"Wrote {len(by_type)} schemas to {output}.")
