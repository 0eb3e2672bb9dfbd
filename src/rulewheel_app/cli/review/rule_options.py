"""The options with which a person writes a rule, or edits a proposal."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from typer import Option

from rulewheel.errors import BadInputError, WrongCallError
from rulewheel_app.cli.open_input import text_in

if TYPE_CHECKING:
    from pydantic import BaseModel

    from rulewheel.checks.kinds.protocol import Check
    from rulewheel.events.inputs import Changes

M = TypeVar("M", bound="BaseModel")

Modality = Literal["MUST", "MUST_NOT", "SHOULD", "MAY", "INFO"]
Severity = Annotated[
    Literal["LOW", "MEDIUM", "HIGH", "CRITICAL"] | None, Option(case_sensitive=False)
]
Scope = Annotated[list[str] | None, Option(help="A .gitignore-style glob. Repeat for more.")]


@dataclass(frozen=True)
class CheckOptions:
    pattern: Annotated[str | None, Option(help="Check: an ast-grep pattern, with --language.")] = (
        None
    )
    language: Annotated[str | None, Option(help="The pattern's language.")] = None
    literal: Annotated[str | None, Option(help="Check: exact text.")] = None
    command: Annotated[str | None, Option(help="Check: a shell command.")] = None
    fix: Annotated[str | None, Option(help="What replaces the pattern, literal or command.")] = None
    check_file: Annotated[
        Path | None, Option(help="Check: YAML, of ast-grep rules or any kind.")
    ] = None
    check_text: Annotated[
        str | None, Option("--check", help="Check: the same YAML or JSON, as text.")
    ] = None

    def check(self, language: str | None = None, guidance: bool = False) -> "Check | None":
        """None where the options name no check. `language` is a pattern's, unless one is given."""
        from rulewheel.checks.code.phrase import Phrase
        from rulewheel.checks.code.syntax_rule import SyntaxRule
        from rulewheel.checks.kinds.code import CodeCheck
        from rulewheel.checks.kinds.command import CommandCheck
        from rulewheel.checks.kinds.guidance import Guidance
        from rulewheel_app.services.review.check_text import LONGEST_CHECK

        named = self.pattern, self.literal, self.command, self.check_file, self.check_text
        fix = self.fix
        if guidance + sum(option is not None for option in named) > 1:
            raise WrongCallError("give one kind of check")
        check: Check | None = Guidance() if guidance else None
        try:
            if self.pattern is not None:
                if not (language := self.language or language):
                    raise WrongCallError("--pattern needs --language")
                check = CodeCheck(
                    (SyntaxRule(language.lower(), {"pattern": self.pattern}, fix=fix),)
                )
            elif self.literal is not None:
                check = CodeCheck(phrases=(Phrase(self.literal, fix),))
            elif self.command is not None:
                if fix is None:
                    raise WrongCallError("--command needs --fix, the command to run instead")
                check = CommandCheck(self.command, fix)
            elif fix is not None:
                raise WrongCallError("--fix needs --pattern, --literal or --command")
            elif self.check_file is not None:
                check = _read_check(*text_in(str(self.check_file), LONGEST_CHECK))
            elif self.check_text is not None:
                check = _read_check(self.check_text, "--check")
            if check:
                check.validate()
        except BadInputError as error:
            raise WrongCallError(str(error)) from error
        return check


@dataclass(frozen=True)
class RuleOptions(CheckOptions):
    modality: Annotated[Modality | None, Option(case_sensitive=False)] = None
    severity: Severity = None
    scope: Scope = None
    rationale: Annotated[str | None, Option(help="Why the rule exists.")] = None


@dataclass(frozen=True)
class EditOptions(RuleOptions):
    statement: Annotated[str | None, Option(help="The rule, in words.")] = None
    guidance: Annotated[bool, Option("--guidance", help="Drop the check.")] = False

    def changes(self, language: str | None, group: str) -> "Changes":
        from rulewheel.events.inputs import Changes

        changes = built(Changes, **vars(self), check=self.check(language, self.guidance))
        if not changes.given():
            raise WrongCallError(f"nothing to change: see `rulewheel {group} edit --help`")
        return changes


def _read_check(text: str, name: str) -> "Check":
    """A check of any kind, as the console shows one, or else ast-grep's own rules."""
    from rulewheel.checks.code.syntax_rule import SyntaxRule
    from rulewheel.checks.kinds.code import CodeCheck
    from rulewheel_app.services.review.check_text import check_in, yaml_documents

    if not (documents := yaml_documents(text, name)):
        raise WrongCallError(f"{name} is empty")
    if isinstance(documents[0], dict) and "kind" in documents[0]:
        return check_in(text)
    rules = []
    for document in documents:
        if not isinstance(document, dict) or not {"language", "rule"} <= document.keys():
            raise WrongCallError(
                f"{name}: each rule needs `language` and `rule`. Any other check needs its `kind`"
            )
        if unsupported := document.keys() & {"utils", "transform", "rewriters"}:
            raise WrongCallError(f"{name}: `{min(unsupported)}` is not supported")
        language, constraints = str(document["language"]).lower(), document.get("constraints") or {}
        rules.append(SyntaxRule(language, document["rule"], constraints, document.get("fix")))
    return CodeCheck(tuple(rules))


def built(model: type[M], **fields: Any) -> M:
    """From the options that were given."""
    from rulewheel.domain.values import valid

    return valid(model, **{name: value for name, value in fields.items() if value is not None})
