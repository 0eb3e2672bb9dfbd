"""The three kinds of check. Dataclasses, so that a hook can load them without pydantic."""

from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class SyntaxRule:
    """One ast-grep rule. `imports` are the statements that its fix needs in the file."""

    language: str
    rule: dict[str, Any]
    constraints: dict[str, Any] = field(default_factory=dict)
    fix: str | None = None
    imports: tuple[str, ...] = ()


@dataclass(frozen=True)
class Phrase:
    """Literal text, as whole words. In a file with a grammar, `within` says where it counts."""

    text: str
    fix: str | None = None
    within: Literal["code", "comment", "string"] = "code"


@dataclass(frozen=True)
class CodeCheck:
    """Flags what any of its rules or phrases matches: a mistake may have several shapes."""

    rules: tuple[SyntaxRule, ...] = ()
    phrases: tuple[Phrase, ...] = ()
    kind: Literal["code"] = "code"


@dataclass(frozen=True)
class CommandCheck:
    """Flags a shell command that starts with these words, and rewrites them."""

    command: str
    rewrite: str
    kind: Literal["command"] = "command"


@dataclass(frozen=True)
class Guidance:
    """Prose only. `reason` says why there is nothing to run."""

    reason: str = ""
    kind: Literal["guidance"] = "guidance"


Check = CodeCheck | CommandCheck | Guidance
