"""What every kind of check can be asked.

A kind is a frozen dataclass, whose fields are its schema. It needs `kind`, `hits` and
`explanation`, and overrides the rest where it can do better. A hook loads it, without pydantic.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from rulewheel.checks.code.syntax_rule import SyntaxRule
    from rulewheel.checks.conduct.breach import Conduct
    from rulewheel.checks.hit import Hit
    from rulewheel.syntax.source import Source

    Search = Callable[[SyntaxRule, Source], list[SgNode]]


class JudgedCode(NamedTuple):
    """The code of a judged finding, with its line. An example of the rule has no line."""

    source: Source
    line: int | None

    def hits_of(self, check: Check) -> list[Hit]:
        found = check.find(self.source)
        return [hit for hit in found if self.line in (None, self.source.position(hit.start)[0])]


class Narrowing(NamedTuple):
    """A check that flags less. Of two that do as well, a reader gets the one that costs less."""

    check: Check
    leaves_out: str
    cost: int


class Episodes(NamedTuple):
    """An agent's steps, as a person wrote them, that a check must stop and must allow."""

    stops: Sequence[Any] = ()
    allows: Sequence[Any] = ()


class Check:
    # Whether there is anything to run. If not, the rule is only told to agents.
    runs: ClassVar[bool] = True
    # Whether `hits` can find anything in a file's text.
    reads_files: ClassVar[bool] = True
    # Whether it has a `conduct`.
    watches_conduct: ClassVar[bool] = False
    # The language in which it reads every example and finding, whatever their path.
    own_language: ClassVar[str | None] = None
    # What the preview adds about enforcing it.
    enforcement: ClassVar[str] = ""
    # The first format of the bundle that can hold it.
    bundle_format: ClassVar[int] = 1

    if TYPE_CHECKING:
        __dataclass_fields__: ClassVar[dict[str, Any]]

        @property
        def kind(self) -> str: ...

    # Its schema

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """As a bundle has it."""
        given = [(one, data[one.name]) for one in fields(cls) if one.name in data]
        return cls(**{f.name: tuple(v) if isinstance(f.default, tuple) else v for f, v in given})

    def validate(self) -> None:
        """Raise BadInputError if it could never run."""

    def require_sound(self, earlier: Check, has_examples: bool) -> None:
        """Raise BadInputError if what is new since `earlier` must not be offered."""

    @property
    def flags_everything(self) -> bool:
        """Such a check is never run, whoever stored it."""
        return False

    def spells_out(self, field: str) -> bool:
        """Whether a field of this name, at any depth, holds code or text: perhaps a secret."""
        return self.runs and field != "kind"

    # Its findings and fixes

    def hits(self, source: Source, search: Search | None) -> Iterable[Hit]:
        """`search` has already run its `syntax_rules`, together with other checks'."""
        raise NotImplementedError

    def find(self, source: Source, search: Search | None = None) -> list[Hit]:
        """In order of position. Of several hits on one place, the first stands.

        The hook, `check`, `evaluate` and the back-test all come here.
        """
        by_span: dict[tuple[int, int], Hit] = {}
        for hit in self.hits(source, search):
            by_span.setdefault((hit.start, hit.end), hit)
        return [by_span[place] for place in sorted(by_span)]

    def conduct(self, scope: Sequence[str] = ()) -> Conduct | None:
        """What `checks.conduct.breach` is to watch for in an agent's actions, if anything."""
        return None

    @property
    def replacements(self) -> list[tuple[str, str]]:
        """What its fixes would replace, and with what. A person must trust these."""
        return []

    @property
    def swap(self) -> tuple[str, str] | None:
        """The words of an agent's command that it replaces, and their replacement."""
        return None

    # Its explanation

    def explanation(self) -> str:
        """A sentence, with code in backticks. Empty if only its fields can say it."""
        raise NotImplementedError

    # Its index keys

    def reads(self, language: str | None) -> bool:
        """Whether it could flag a file of this language. None is a file with no grammar."""
        return self.runs

    @property
    def needed_texts(self) -> Sequence[tuple[str, ...]]:
        """For each way in which it matches, but for its `syntax_rules`: what the file must hold."""
        return [()] * self.runs

    @property
    def syntax_rules(self) -> tuple[SyntaxRule, ...]:
        return ()

    def for_scanner(self, paths: Sequence[str]) -> list[SyntaxRule]:
        """As ast-grep rules, if it has such a form. `paths` are its examples' and its scope."""
        return list(self.syntax_rules)

    # Its back-test and its conflicts

    @property
    def languages(self) -> tuple[str, ...]:
        """Those in which examples are tried, its own and other rules'. None means any text."""
        named = (self.own_language, *(rule.language for rule in self.syntax_rules))
        return tuple(dict.fromkeys(filter(None, named)))

    @property
    def episodes(self) -> Episodes:
        return Episodes()

    @property
    def needed_commands(self) -> Sequence[str]:
        """Those that it may tell an agent to run. Its episodes need not show them all."""
        return ()

    @property
    def reads_literals(self) -> bool:
        """If so, an example whose literals are masked proves nothing about it."""
        return self.runs

    # Its narrowings

    def narrowings(
        self, true: Sequence[JudgedCode], false: Sequence[JudgedCode]
    ) -> Iterable[Narrowing]:
        """Candidates that might drop the false findings. The caller tries each."""
        return ()
