"""GitHub Copilot, which gets instruction files and no hooks."""

import json

from rulewheel_app.agents.agent import Agent


class Copilot(Agent):
    name, title = "copilot", "Copilot"
    instruction_file = ".github/copilot-instructions.md"
    signs = (instruction_file, ".github/instructions")
    scoped_file = ".github/instructions/{}.instructions.md"
    scope_field = "applyTo"

    def scope_header(self, path: str, globs: list[str]) -> str:
        return f"applyTo: {json.dumps(','.join(globs), ensure_ascii=False)}"


AGENT = Copilot()
