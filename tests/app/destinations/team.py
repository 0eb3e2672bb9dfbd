"""A person's checkout, and short ways to give it rules."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.support.cli import Cli
from tests.support.repository import Repository

BUNDLE = ".rulewheel/rules.json"
RULES = ".rulewheel/rules"
NO_PRINT = ("Log, do not print.", "--language", "python", "--pattern", "print($$$A)")
NO_EVAL = ("Do not evaluate text.", "--language", "python", "--pattern", "eval($A)")
BOTH_MISTAKES = {"app.py": "print(1)\neval(text)\n"}


@dataclass(frozen=True)
class Checkout:
    cli: Cli
    repository: Repository

    @classmethod
    def new(cls, place: Path) -> "Checkout":
        cli = Cli(place / "home", place / "work")
        return cls(cli, Repository(cli.folder))

    @property
    def top(self) -> Path:
        return self.cli.folder

    def propose(self, *rule: str) -> str:
        return str(self.cli.ok("rules", "add", "--json", *rule).json["id"])

    def add(self, *rule: str) -> str:
        return self.cli.approve(self.propose(*rule))

    def commit(self) -> None:
        self.repository.git("add", "--all")
        self.repository.commit({})

    def clone(self, place: Path) -> "Checkout":
        """Of all that is here, for someone whose home is empty."""
        self.commit()
        self.repository.git("clone", "--quiet", ".", str(place / "work"))
        return Checkout.new(place)

    def text(self, path: str) -> str:
        return (self.top / path).read_text("utf-8")

    def bundle(self) -> Any:
        return self.cli.bundle()

    def only_file(self, folder: str = RULES) -> str:
        (file,) = (self.top / folder).iterdir()
        return f"{folder}/{file.name}"

    def files(self) -> dict[str, bytes]:
        found = {file.relative_to(self.top).as_posix(): file for file in self.top.rglob("*")}
        return {
            path: file.read_bytes()
            for path, file in found.items()
            if file.is_file() and not path.startswith(".git/")
        }

    def holding(self, text: str) -> set[str]:
        return {path for path, data in self.files().items() if text.encode() in data}

    def flagged_lines(self) -> list[int]:
        self.cli.write(BOTH_MISTAKES)
        return [finding["line"] for finding in self.cli.findings("app.py")]

    def inherit(self, *rules: dict[str, Any]) -> None:
        """As if a teammate had committed a bundle, and nothing else."""
        bundled = [_bundled(number) | rule for number, rule in enumerate(rules)]
        bundle = {"format": 1, "project": "shop", "position": len(rules), "rules": bundled}
        self.cli.write({".rulewheel/project": "shop\n", BUNDLE: json.dumps(bundle)})


def _bundled(number: int) -> dict[str, Any]:
    return {
        "id": f"{number:08x}00000000",
        "proposal_id": f"p{number}",
        "check": {"kind": "guidance"},
        "maturity": "experimental",
        "revision": 1,
        "shadow": True,
        "blocks": False,
        "approved_at": "2025-03-01T12:00:00Z",
    }


def code_check(language: str, rule: dict[str, Any], **more: Any) -> dict[str, Any]:
    return {"kind": "code", "rules": [{"language": language, "rule": rule} | more]}
