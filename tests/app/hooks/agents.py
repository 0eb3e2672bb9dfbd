"""An agent that sends the hook what the real ones send, and rules for it to meet."""

import json
import os
import subprocess
import sys
from contextlib import chdir, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import pytest

from rulewheel.checks.kinds.table import check_from
from rulewheel.errors import BadInputError
from rulewheel.events.envelope import Event
from rulewheel_app.hooks.respond import respond
from rulewheel_app.local.place import Place
from rulewheel_app.local.spool import spooled
from rulewheel_app.local.trusted_rewrites import trust_rewrites
from rulewheel_app.repo.checkout import Checkout
from rulewheel_app.services.spool.spooled_events import SpoolReader
from tests.support.cli import Cli

HOOK = str(Path(sys.executable).with_name("rulewheel-hook"))
UTCNOW = "from datetime import UTC, datetime\n\n\ndef seen():\n    return datetime.utcnow()\n"
NOW = UTCNOW.replace("utcnow()", "now(UTC)")
_NUMBERS = count(1)


def rule(name: str, check: dict, *, graduated: bool = False, **fields: Any) -> dict:
    return {
        "id": name,
        "proposal_id": f"proposal-{name}",
        "statement": f"Follow {name}.",
        "modality": "MUST",
        "severity": "MEDIUM",
        "scope": [],
        "rationale": "",
        "examples": [],
        "check": check,
        "maturity": "stable" if graduated else "experimental",
        "revision": 1,
        "shadow": not graduated,
        "blocks": graduated,
        "approved_at": "2025-01-01T00:00:00Z",
    } | fields


def guidance(name: str, **fields: Any) -> dict:
    return rule(name, {"kind": "guidance"}, **fields)


def command_rule(old: str = "npm", new: str = "pnpm", **fields: Any) -> dict:
    return rule(f"not-{old}", {"kind": "command", "command": old, "rewrite": new}, **fields)


def utcnow_rule(**fields: Any) -> dict:
    shape = {"language": "python", "rule": {"pattern": "datetime.utcnow()"}}
    check = {"kind": "code", "rules": [shape | {"fix": "datetime.now(UTC)"}]}
    return rule("no-utcnow", check, **fields)


def bundle(*rules: dict, project: str = "shop", position: int = 1, **fields: Any) -> str:
    document = {"format": 1, "project": project, "position": position, "rules": rules}
    return json.dumps(document | fields, indent=1, ensure_ascii=False)


class Answer(dict):
    """What Claude Code and Codex read in it."""

    def __getattr__(self, name: str) -> Any:
        fields = {
            "decision": "permissionDecision",
            "reason": "permissionDecisionReason",
            "context": "additionalContext",
            "input": "updatedInput",
        }
        return self.get("hookSpecificOutput", {}).get(fields[name], "")


@dataclass
class Agent:
    """`cli` gives it its folder and its variables."""

    cli: Cli
    name: str = "claude"
    session: str = field(default_factory=lambda: f"conversation-{next(_NUMBERS)}")
    turn: str = "turn-0"

    @property
    def environment(self) -> dict[str, str]:
        user = self.cli.home.with_name("user")
        return {"RULEWHEEL_BACKGROUND_DRAIN": "off"} | self.cli.environment | {"HOME": str(user)}

    def follows(self, *rules: dict, trusted: bool = True, **fields: Any) -> None:
        files = {".rulewheel/rules.json": bundle(*rules, **fields), ".rulewheel/project": "shop\n"}
        self.cli.write(files)
        if trusted:
            record = Place(str(self.cli.home), Checkout(self.cli.folder)).file("trust.json")
            checks = []
            for each in rules:
                with suppress(BadInputError, KeyError):  # some are damaged on purpose
                    checks.append(check_from(each["check"]))
            trust_rewrites(record, checks)

    def payload(self, event: str, **fields: Any) -> bytes:
        common = {"session_id": self.session, "cwd": str(self.cli.folder), "prompt_id": self.turn}
        return json.dumps(common | {"hook_event_name": event} | fields).encode()

    def send(self, event: str, **fields: Any) -> Answer:
        return self.send_bytes(self.payload(event, **fields))

    def send_bytes(self, payload: bytes, origin: str = "") -> Answer:
        environment = self.environment
        with pytest.MonkeyPatch.context() as patch, chdir(self.cli.folder):
            for name in os.environ.keys() - environment.keys():
                patch.delenv(name)
            for name, value in environment.items() - os.environ.items():
                patch.setenv(name, value)
            said = respond(self.name, payload, origin)
        assert '"allow"' not in said
        return Answer(json.loads(said or "{}"))

    def start(self, payload: bytes, **variables: str) -> "subprocess.Popen[bytes]":
        """The installed program, as a process of its own."""
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        read, write = os.pipe()
        os.write(write, payload)
        os.close(write)
        with open(read) as stdin:  # noqa: PTH123
            environment = self.environment | variables
            return subprocess.Popen(
                [HOOK, self.name], cwd=self.cli.folder, env=environment, stdin=stdin, **pipes
            )

    def hears(self, prompt: str) -> Answer:
        self.turn = f"turn-{next(_NUMBERS)}"
        return self.send("UserPromptSubmit", prompt=prompt)

    def stops(self, reply: str = "Done.") -> Answer:
        return self.send("Stop", last_assistant_message=reply)

    def tries(self, tool: str, **given: Any) -> Answer:
        self.call = {"tool_name": tool, "tool_input": given}
        self.call["tool_use_id"] = f"call-{next(_NUMBERS)}"
        return self.send("PreToolUse", **self.call)

    def finishes(self, **fields: Any) -> Answer:
        return self.send("PostToolUse", **self.call | {"tool_response": {}} | fields)

    def runs(self, command: str) -> Answer:
        answer = self.tries("Bash", command=command)
        if answer.decision != "deny":
            self.finishes(tool_input=answer.input or {"command": command})
        return answer

    def writes(self, path: str, content: str) -> Answer:
        answer = self.tries("Write", file_path=str(self.cli.folder / path), content=content)
        if answer.decision != "deny":
            self.cli.write({path: content})
            self.finishes()
        return answer

    def edits(self, path: str, old: str, new: str) -> Answer:
        file = self.cli.folder / path
        answer = self.tries("Edit", file_path=str(file), old_string=old, new_string=new)
        if answer.decision != "deny":
            file.write_text(file.read_text().replace(old, new, 1))
            self.finishes()
        return answer


def stored(cli: Cli) -> bytes:
    """Every byte in the home."""
    return b"\n".join(file.read_bytes() for file in cli.home.rglob("*") if file.is_file())


def recorded(cli: Cli, type_: str) -> list[Any]:
    """The `data` of the spooled events of this type, as a drain would send them."""
    reader = SpoolReader(Place(str(cli.home), Checkout(str(cli.folder))), "shop", "maintainer")
    read = [each for file in spooled(reader.place) for each in reader.read(file)]
    assert all(isinstance(each, Event) for each in read), read
    distinct = {event.id: event.data for event in read}
    return [data for data in distinct.values() if f"rulewheel.{type_}" == data.TYPE]


def findings(cli: Cli) -> list[Any]:
    verdicts = (each for data in recorded(cli, "verdicts.recorded") for each in data.verdicts)
    return [finding for verdict in verdicts for finding in verdict.findings]


def judgements(cli: Cli) -> list[str]:
    """Each is of a finding that was recorded."""
    seen = [each for data in recorded(cli, "findings.observed") for each in data.observations]
    assert {each.finding_id for each in seen} <= {finding.id for finding in findings(cli)}
    return [each.basis for each in seen]


def corrections(cli: Cli) -> list[Any]:
    return recorded(cli, "correction.captured")
