"""The options with which a person writes a rule, or edits a proposal."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

import typer

from rulewheel.errors import BadInputError, WrongCallError
from rulewheel_app.cli.open_input import opened

if TYPE_CHECKING:
    from pydantic import BaseModel

    from rulewheel.checks.kinds.protocol import Check

M = TypeVar("M", bound="BaseModel")

Modality = Annotated[
    Literal["MUST", "MUST_NOT", "SHOULD", "MAY", "INFO"] | None, typer.Option(case_sensitive=False)
]
Severity = Annotated[
    Literal["LOW", "MEDIUM", "HIGH", "CRITICAL"] | None, typer.Option(case_sensitive=False)
]
Scope = Annotated[list[str] | None, typer.Option(help="A .gitignore-style glob. Repeat for more.")]
Rationale = Annotated[str | None, typer.Option(help="Why the rule exists.")]
Pattern = Annotated[str | None, typer.Option(help="Check: an ast-grep pattern, with --language.")]
Language = Annotated[str | None, typer.Option(help="The pattern's language.")]
LiteralText = Annotated[str | None, typer.Option("--literal", help="Check: exact text.")]
ShellCommand = Annotated[str | None, typer.Option("--command", help="Check: a shell command.")]
Fix = Annotated[str | None, typer.Option(help="What replaces the pattern, literal or command.")]
CheckFile = Annotated[Path | None, typer.Option(help="Check: YAML, of ast-grep rules or any kind.")]


def check_of(
    pattern: str | None,
    language: str | None,
    literal: str | None,
    command: str | None,
    fix: str | None,
    file: Path | None,
    guidance: bool = False,
) -> "Check | None":
    """None where the options name no check."""
    from rulewheel.checks.code.phrase import Phrase
    from rulewheel.checks.code.syntax_rule import SyntaxRule
    from rulewheel.checks.kinds.code import CodeCheck
    from rulewheel.checks.kinds.command import CommandCheck
    from rulewheel.checks.kinds.guidance import Guidance

    if guidance + sum(option is not None for option in (pattern, literal, command, file)) > 1:
        raise WrongCallError("give one kind of check")
    check: Check | None = Guidance() if guidance else None
    try:
        if pattern is not None:
            if language is None:
                raise WrongCallError("--pattern needs --language")
            check = CodeCheck((SyntaxRule(language.lower(), {"pattern": pattern}, fix=fix),))
        elif literal is not None:
            check = CodeCheck(phrases=(Phrase(literal, fix),))
        elif command is not None:
            check = CommandCheck(command, fix or "")
        elif fix is not None:
            raise WrongCallError("--fix needs --pattern, --literal or --command")
        elif file is not None:
            check = _read_check(file)
        if check:
            check.validate()
    except BadInputError as error:
        raise WrongCallError(str(error)) from error
    return check


def _read_check(file: Path) -> "Check":
    """A check of any kind, as the console shows one, or else ast-grep's own rules."""
    from rulewheel.checks.code.syntax_rule import SyntaxRule
    from rulewheel.checks.kinds.code import CodeCheck
    from rulewheel.text.decode import decode
    from rulewheel_app.services.review.check_text import LONGEST_CHECK, check_in, yaml_documents

    with opened(str(file)) as (stream, name):
        documents = yaml_documents(text := decode(stream.read(LONGEST_CHECK + 1)), name)
    if documents and isinstance(documents[0], dict) and "kind" in documents[0]:
        return check_in(text)
    rules = []
    for document in documents:
        if not isinstance(document, dict) or not {"language", "rule"} <= document.keys():
            raise WrongCallError(f"{name}: each rule needs `language` and `rule`")
        if unsupported := document.keys() & {"utils", "transform", "rewriters"}:
            raise WrongCallError(f"{name}: `{min(unsupported)}` is not supported")
        language, constraints = str(document["language"]).lower(), document.get("constraints") or {}
        rules.append(SyntaxRule(language, document["rule"], constraints, document.get("fix")))
    return CodeCheck(tuple(rules))


def built(model: type[M], **fields: Any) -> M:
    """From the options that were given."""
    from rulewheel.domain.values import valid

    return valid(model, **{name: value for name, value in fields.items() if value is not None})
