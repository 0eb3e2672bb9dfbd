"""Adding to the agents' files, and taking out again. A file that fails is left as it was."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path
from typing import Literal

from rulewheel.errors import RulewheelError
from rulewheel.text.redaction import redact
from rulewheel_app.agents.agent import HookedAgent
from rulewheel_app.installing.agent_setup import files_of
from rulewheel_app.installing.files import AgentFile, chain_of
from rulewheel_app.installing.parts import Outline, Part
from rulewheel_app.installing.receipts import Before, Receipts

Outcome = Literal["created", "changed", "written", "deleted", "unchanged", "failed"]


@dataclass(frozen=True)
class AgentFileChange:
    """`diff` has only the changed lines, redacted: a settings file may hold secrets."""

    agent: str | None
    path: str
    holds: tuple[str, ...]
    outcome: Outcome
    diff: tuple[str, ...] = ()
    cause: str | None = None


@dataclass(frozen=True)
class Installer:
    top: Path
    receipts: Receipts
    dry_run: bool
    files_of: Callable[[HookedAgent], dict[str, list[Part]]] = files_of

    def install(self, agents: Iterable[HookedAgent]) -> list[AgentFileChange]:
        agents = list(agents)
        # Noted first, or a folder made for one file would pass as the user's for the next.
        names = (
            each for agent in agents for name in self.files_of(agent) for each in chain_of(name)
        )
        there = frozenset(name for name in names if os.path.lexists(self.top / name))
        return self._each(agents, lambda file, parts: self._add(file, parts, there))

    def uninstall(self, agents: Iterable[HookedAgent]) -> list[AgentFileChange]:
        return self._each(agents, self._remove)

    def _each(
        self, agents: Iterable[HookedAgent], edit: Callable[[AgentFile, Sequence[Part]], str | None]
    ) -> list[AgentFileChange]:
        changes = []
        for agent in agents:
            for name, parts in self.files_of(agent).items():
                about = agent.name, name, tuple(part.what for part in parts)
                try:
                    file = AgentFile.read(self.top, name)
                    text = edit(file, parts)
                    changes.append(AgentFileChange(*about, _outcome(file, text), _diff(file, text)))
                except (RulewheelError, OSError) as error:
                    cause = error.strerror if isinstance(error, OSError) else None
                    changes.append(AgentFileChange(*about, "failed", cause=cause or str(error)))
        return changes

    def _add(self, file: AgentFile, parts: Sequence[Part], there: frozenset[str]) -> str:
        old = text = file.saved.text
        for part in parts:
            text = part.added(text)
        if text != old and not self.dry_run:
            if _without(old, parts, {}) == old:  # else the receipt of the first time stands
                receipt = self.receipts.read()
                receipt.files[file.name] = Before(
                    existed=there.intersection(chain_of(file.name)),
                    outline={k: v for part in parts for k, v in part.outline(old).items()},
                )
                self.receipts.write(receipt)
            file.write(text)
        return text

    def _remove(self, file: AgentFile, parts: Sequence[Part]) -> str | None:
        """None stands for deleted."""
        if "rulewheel" not in file.saved.text:  # so a fault in it is no concern of ours
            return file.saved.text
        receipt = self.receipts.read()
        before = receipt.files.pop(file.name, Before())
        text = _without(file.saved.text, parts, before.outline)
        if text == file.saved.text:
            return text
        is_link = (self.top / file.name).is_symlink()
        gone = not (text or is_link or file.name in before.existed)
        if not self.dry_run:
            if gone:
                file.delete(before.existed)
            else:
                file.write(text)
            self.receipts.write(receipt)
        return None if gone else text


def _without(text: str, parts: Sequence[Part], before: Outline) -> str:
    for part in reversed(parts):
        text = part.removed(text, before)
    return text


def _outcome(file: AgentFile, text: str | None) -> Outcome:
    if text is None:
        return "deleted"
    if text == file.saved.text:
        return "unchanged"
    return "created" if file.data is None else "changed"


def _diff(file: AgentFile, text: str | None) -> tuple[str, ...]:
    lines = unified_diff(file.saved.text.splitlines(), (text or "").splitlines(), n=0, lineterm="")
    return tuple(redact(line) for line in list(lines)[2:] if not line.startswith("@@"))
