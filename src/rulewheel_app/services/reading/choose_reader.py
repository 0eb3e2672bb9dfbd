"""Which reader `learn` uses, and the person's consent to it."""

from rulewheel.domain.model_ports import RemoteReader
from rulewheel.errors import RulewheelError, WrongCallError
from rulewheel_app.agents import hooked_agents
from rulewheel_app.agents.shell_detection import agent_here
from rulewheel_app.deployment.deployment import hosted_reader
from rulewheel_app.models.client_reader import ClientReader, program_of
from rulewheel_app.services.workspace import Workspace
from rulewheel_streams.reading.reader_notes import ReaderNotes

WHAT_IS_SENT = (
    "the corrections that people typed, each with what the agent had just done",
    "the directives in the instruction files",
    "drafted rules about code, with masked examples",
    "the project's rules and proposals, and the names of its files and scripts",
)


def choose_reader(workspace: Workspace, client: str | None, seconds: float) -> RemoteReader:
    """With no `client`: the `model` setting, else an installed client, one agreed to first."""
    agents = {agent.name: agent for agent in hooked_agents() if agent.runs_headless}
    if client and client not in agents:
        raise WrongCallError(f"--with takes one of {', '.join(agents)}")
    if not client and (model := hosted_reader(workspace.deployment.settings, seconds)):
        return model
    found = [
        ClientReader(agent, program, seconds)
        for name, agent in agents.items()
        if name == (client or name) and (program := program_of(agent))
    ]
    if not found:
        raise RulewheelError(
            f"found no {client or ' or '.join(agents)} on the PATH. Install it, set `model`, "
            "or type `/rulewheel learn` in a conversation with your agent"
        )
    return max(found, key=lambda reader: has_consent(workspace, reader))


def notes_on(workspace: Workspace, reader: RemoteReader) -> ReaderNotes:
    return ReaderNotes(workspace.deployment.context, workspace.project, reader)


def has_consent(workspace: Workspace, reader: RemoteReader) -> bool:
    return notes_on(workspace, reader).has_consent


def set_consent(workspace: Workspace, reader: RemoteReader, is_given: bool) -> None:
    if is_given and agent_here():
        raise RulewheelError(
            "only a person can agree to that: run `rulewheel learn` in a terminal of your own"
        )
    notes_on(workspace, reader).set_consent(is_given)
