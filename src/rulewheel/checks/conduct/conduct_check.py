"""What the kinds of check on conduct share: they watch actions, and prove it on episodes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from rulewheel.checks.conduct.episodes import require_episodes
from rulewheel.checks.conduct.pattern_language import compile_paths
from rulewheel.checks.kinds.protocol import Check, Episodes

if TYPE_CHECKING:
    from rulewheel.checks.conduct.breach import Conduct


class ConductCheck(Check):
    reads_files: ClassVar[bool] = False
    watches_conduct: ClassVar[bool] = True
    bundle_format: ClassVar[int] = 2

    if TYPE_CHECKING:

        @property
        def stops(self) -> Sequence[Any]: ...

        @property
        def allows(self) -> Sequence[Any]: ...

    def compiled(self) -> Conduct:
        """With no scope. Raises BadInputError."""
        raise NotImplementedError

    def conduct(self, scope: Sequence[str] = ()) -> Conduct:
        return self.compiled() | {"scope": compile_paths(tuple(scope)) if scope else None}

    def validate(self) -> None:
        self.compiled()

    def require_sound(self, earlier: Check, has_examples: bool) -> None:
        require_episodes(self.compiled(), self.stops, self.allows)

    @property
    def episodes(self) -> Episodes:
        return Episodes(self.stops, self.allows)

    def hits(self, source: object, search: object) -> tuple[()]:
        return ()

    def reads(self, language: str | None) -> bool:
        return False

    @property
    def needed_texts(self) -> Sequence[tuple[str, ...]]:
        return ()
