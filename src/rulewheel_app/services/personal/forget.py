"""Forgetting among the personal rules, along with a project."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rulewheel.domain.proposals import Status
from rulewheel.errors import NotFoundError
from rulewheel_app.local.place import folders_in
from rulewheel_app.local.private_files import files_in, remove
from rulewheel_app.local.project_homes import usual_home
from rulewheel_app.services.admin.forget import forget, loss_of
from rulewheel_app.services.personal.approve import became
from rulewheel_app.services.personal.home import has_journal, home_beside, personal_beside
from rulewheel_app.services.workspace import Workspace


class PersonalLoss:
    """A personal rule keeps no link to its evidence, so it goes whole with any part of that.

    Ask before the project forgets: it alone knows which rule came from which corrections.
    """

    def __init__(self, workspace: Workspace, ids: Sequence[str], containing: str | None) -> None:
        self._workspace = workspace
        self.texts: list[str] = []
        self.erased: dict[str, str] = {}  # each rule's statement
        if not (workspace.has_personal_rules and has_journal(home_beside(workspace))):
            return
        texts = [containing] if containing else []
        with personal_beside(workspace) as personal:
            with personal.reading() as state:
                rules = state.rules.by_id(retired_too=True)
            texts += [rules[i].content.statement for i in _made_of(workspace, ids) if i in rules]
            for text in texts:
                with suppress(NotFoundError):
                    erased = loss_of(personal, (), text).erased_rule_ids
                    self.erased |= {id_: rules[id_].content.statement for id_ in erased}
                    self.texts.append(text)

    def carry_out(self) -> None:
        if self.texts:
            with personal_beside(self._workspace) as personal:
                for text in self.texts:
                    with suppress(NotFoundError):  # it went with an earlier one
                        forget(personal, loss_of(personal, (), text), text)
            drop_indexes(home_beside(self._workspace))


def drop_indexes(home: str) -> None:
    """Every repository's holds a copy of the personal rules. The hook makes them again."""
    home = usual_home(home)
    for each in (home, *files_in(str(Path(home, "apart")))):
        for folder in folders_in(each):
            for file in files_in(str(Path(folder, "indexes"))):
                remove(file)


def _made_of(workspace: Workspace, correction_ids: Sequence[str]) -> list[str]:
    with workspace.reading() as state:
        made = {p.id: rule for p in state.proposals.having(Status.DISMISSED) if (rule := became(p))}
        return [
            made[id_]
            for id_, members in state.edits.behind(list(made)).items()
            if any(member.correction_id in correction_ids for member in members)
        ]
