"""`rulewheel rules test`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulewheel.errors import BadInputError, RulewheelError, WrongCallError
from rulewheel_app.cli.open_input import text_in
from rulewheel_app.cli.review.rule_options import RuleOptions
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import inert, print_model

if TYPE_CHECKING:
    from rulewheel_app.services.checking.try_rule import Trials

_WOULD = {
    "allowed": "It would be allowed.",
    "unknown": "These steps do not tell.",
    "advised": "It would go ahead with advice, as the rule does not block.",
    "asked": "The person would be asked first.",
    "rewritten": "It would be rewritten.",
    "held": "The end of the turn would be held.",
    "denied": "It would be denied.",
}


def try_rule(
    context: typer.Context,
    rule: Annotated[
        str, typer.Argument(metavar="ID|FILE", help="A rule, a pending proposal or a check's YAML.")
    ],
    steps: Annotated[
        list[str] | None,
        typer.Argument(metavar="[COMMAND]...", help="Each in quotes. The last one is judged."),
    ] = None,
    episode: Annotated[
        str | None, typer.Option(metavar="FILE", help="Steps as YAML or JSON. `-` is stdin.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Say what a rule would do about a command, some steps, or its own episodes. Nothing is run."""
    from rulewheel_app.repo.committed_project import top_of
    from rulewheel_app.services.checking import try_rule as service

    if steps and episode:
        raise WrongCallError("give commands or --episode, not both")
    folder, workspace = Path.cwd(), None
    if rule.isalnum() and not Path(rule).is_file():
        workspace = session_of(context).workspace
        active = service.check_named(workspace, folder, rule)
    else:
        check = RuleOptions(check_file=Path(rule)).check()
        assert check is not None
        active = service.as_if_enforced(check)
    try:
        given = _episode_in(episode) if episode else steps or None
        tried = service.try_rule(workspace, active, given, top_of(folder))
    except BadInputError as error:
        raise WrongCallError(str(error)) from error
    print_model(tried) if as_json else _print(tried)
    if wrong := sum(not trial.as_expected for trial in tried.trials):
        raise RulewheelError(f"the check fails {wrong} of its own episodes")


def _episode_in(file: str) -> object:
    from rulewheel_app.services.review.check_text import LONGEST_CHECK, yaml_documents

    text, name = text_in(file, LONGEST_CHECK)
    documents = yaml_documents(text, name)
    if len(documents) != 1:
        raise WrongCallError(f"{name} must hold one step, or one list of steps")
    return documents[0]


def _print(tried: "Trials") -> None:
    lines = [line for line in (tried.statement, tried.explanation) if line]
    lines += ["The rule is paused here. This is what it does otherwise."] * tried.paused
    for trial in tried.trials:
        *earlier, last = trial.steps
        lines += ["", *(f"after: {step}" for step in earlier), f"step:  {last}"]
        lines.append(f"  {_WOULD[trial.outcome]} {trial.why}")
        lines += [f"  WRONG: the check must {trial.must} this."] * (not trial.as_expected)
    print("\n".join(map(inert, lines)))
