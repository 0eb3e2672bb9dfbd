"""`rulewheel detect` and `correct`."""

import json
from typing import Annotated

import typer

from rulewheel.errors import OutageError
from rulewheel_app.cli.open_input import opened
from rulewheel_app.cli.session import AsJson, Session, session_of
from rulewheel_app.terminal import SHORT_ID, counted, inert, print_model, say


def detect(
    context: typer.Context,
    file: Annotated[str, typer.Argument(help="JSON Lines, each with `text`; - for stdin.")] = "-",
) -> None:
    """Score prompts, and store nothing. After a bad line the exit code is 1."""
    from rulewheel.language.detector import score
    from rulewheel_app.sources.prompts import BadLine, read_prompts

    weights, failed = _weights(session_of(context)), False
    with opened(file) as (stream, name):
        for prompt in read_prompts(stream):
            answer: dict[str, object]
            if isinstance(prompt, BadLine):
                say(f"{name}:{prompt.number}: {prompt.reason}")
                answer = {"score": 0, "correction": False, "signals": [], "error": prompt.reason}
                failed = True
            else:
                found = score.detect(
                    prompt.text,
                    after_edit=bool(prompt.after_edit),
                    streak=prompt.streak or 0,
                    weights=weights,
                    last_command=prompt.last_command,
                )
                answer = {
                    "score": found.score,
                    "correction": found.correction,
                    "signals": found.signals,
                }
            print(json.dumps(answer))
    if failed:
        raise typer.Exit(1)


def correct(
    context: typer.Context,
    text: Annotated[list[str], typer.Argument(help='Such as "use bun instead of npm".')],
    last_command: Annotated[
        str | None, typer.Option(metavar="COMMAND", help="What the agent ran, if it is about that.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Record a correction in your own words. It says what will come of it."""
    from rulewheel_app.services.capture.correct import Recorded, outcome_of, send_correction

    session = session_of(context)
    id_ = send_correction(session.workspace, " ".join(text), last_command)
    recorded = Recorded(id=id_) if session.in_a_team else outcome_of(session.workspace, id_)
    if as_json:
        print_model(recorded)
        return
    if session.in_a_team:
        print(f"Sent {id_[:SHORT_ID]} to the team's server.")
        say("The Feedback page of its console shows what comes of it, and can take it back.")
        return
    print(f"Recorded {recorded.id[:SHORT_ID]} ({recorded.correction_type}).")
    for rule_id in recorded.matched_rule_ids:
        print(f"Rule {rule_id[:SHORT_ID]} already says so: this counts as a recurrence.")
    for proposal in recorded.proposals:
        evidence = counted(proposal.evidence_count, "correction")
        print(inert(f"Proposal {proposal.id[:SHORT_ID]}, from {evidence}: {proposal.statement}"))
    for sentence in recorded.outlook:
        print(inert(sentence))
    if recorded.proposals:
        say("`rulewheel review` shows it for approval.")
    say(f"`rulewheel forget {id_[:SHORT_ID]}` takes it back.")


def _weights(session: Session) -> dict[str, float]:
    """The project's, if there is any state. Looking must not create it."""
    from rulewheel_app.deployment.deployment import DATABASE_FILE

    settings = session.settings
    if not (settings.database_url or (settings.home / DATABASE_FILE).exists()):
        return {}
    from rulewheel_app.services.capture.signal_weights import weights_of

    try:
        return weights_of(session.workspace)
    except OutageError as error:
        say(f"Scoring without the project's weights: {error}")
        return {}
