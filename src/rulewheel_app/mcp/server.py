"""The tools, put together."""

from importlib.metadata import version
from inspect import getdoc

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

from rulewheel_app.mcp.calls import Calls, Transport
from rulewheel_app.mcp.reading_tools import ReadingTools
from rulewheel_app.mcp.report_tools import ReportTools
from rulewheel_app.mcp.rule_tools import RuleTools

_INSTRUCTIONS = (
    "Rulewheel holds the rules that this project's people approved after correcting coding agents. "
    "Call get_rules_for_context before you write code, and evaluate_compliance on what you wrote "
    "and before you commit, push or finish. "
    "When the user corrects you, call report_correction. Only a person can approve a rule."
)
_ASKS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(destructive_hint=False, idempotent_hint=True, open_world_hint=False)
# A client may run the others unasked. These hand out people's prompts, and have some forgotten.
_NEEDS_LEAVE = ToolAnnotations(read_only_hint=False, destructive_hint=True)


def create_server(transport: Transport) -> MCPServer:
    server = MCPServer(
        "rulewheel", instructions=_INSTRUCTIONS, version=version("rulewheel"), log_level=None
    )
    calls = Calls(transport)
    rules, reports, reading = RuleTools(calls), ReportTools(calls), ReadingTools(calls)
    for tool, annotations in (
        (rules.get_rules_for_context, _ASKS),
        (rules.search_rules, _ASKS),
        (rules.explain_rule, _ASKS),
        (rules.find_conflicts, _ASKS),
        (reports.evaluate_compliance, _ADDS),
        (reports.challenge_verdict, _ADDS),
        (reports.report_correction, _ADDS),
        (reports.create_proposal, _ADDS),
        (reading.get_reading_tasks, _NEEDS_LEAVE),
        (reading.answer_reading_task, _NEEDS_LEAVE),
    ):
        server.add_tool(tool, description=getdoc(tool), annotations=annotations)
    return server
