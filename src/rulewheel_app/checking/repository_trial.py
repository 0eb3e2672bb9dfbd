"""Trying checks on the files of the project's repository, before a person is offered them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from rulewheel.checks.checker import Checker
from rulewheel.checks.findings import ActiveCheck, Finding
from rulewheel.checks.scope import in_scope
from rulewheel.domain.rules import RuleContent
from rulewheel.errors import RulewheelError
from rulewheel.learning.synthesis.repository_hits import Trial
from rulewheel_app.config.identity import project_of
from rulewheel_app.config.settings import Settings
from rulewheel_app.repo.checkout import Checkout
from rulewheel_app.repo.git import git_paths
from rulewheel_app.repo.text_files import UncheckableError, as_text, read_file

# A person is waiting. A larger file is seldom written by hand.
_MOST_FILES, _MOST_CHARS, _LARGEST_FILE = 1000, 8_000_000, 256 * 1024
_PLACES_SHOWN = 3


class RepositoryTrial:
    def __init__(self, top: Path, paths: Sequence[str]) -> None:
        self.top, self._paths = top, paths

    @classmethod
    def of(cls, settings: Settings, folder: Path | None, project: str) -> "RepositoryTrial | None":
        """None unless the folder is in a repository of that project."""
        with suppress(RulewheelError):
            if folder and Checkout(folder).shared and project_of(settings, folder) == project:
                top = Path(Checkout(folder).top)
                paths = sorted(set(git_paths(top, "ls-files", "-co", "--exclude-standard")))
                return cls(top, [path for path in paths if not path.startswith(".rulewheel/")])
        return None

    def has_file_in(self, scope: tuple[str, ...]) -> bool:
        return any(in_scope(scope, path) for path in self._paths)

    def run(self, content: RuleContent) -> Trial | None:
        """None for guidance, which has nothing to run."""
        if not content.check.reads_files:
            return None
        check = ActiveCheck(None, "", "", "", content.scope, content.check, True, False)
        checker = Checker([check])
        paths = [path for path in self._paths if checker.ids_for(path)]
        found = [
            [one for one in checker.find(path, text) if not one.suppressed]
            for path, text in self._sample(paths)
        ]
        firsts = [_place(own[0]) for own in found if own]
        return Trial(
            files=len(paths),
            searched=len(found),
            files_hit=len(firsts),
            hits=sum(map(len, found)),
            places=tuple(firsts[:_PLACES_SHOWN]),
        )

    def _sample(self, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
        chars = 0
        for path in paths[:: len(paths) // _MOST_FILES + 1]:
            file = self.top / path
            with suppress(UncheckableError, OSError):
                if file.is_symlink() or file.stat().st_size > _LARGEST_FILE:
                    continue
                if read := as_text(read_file(file)):
                    yield path, read.text
                    chars += len(read.text)
            if chars > _MOST_CHARS:
                return


def _place(finding: Finding) -> str:
    return f"{finding.path.encode(errors='replace').decode()}:{finding.line}"
