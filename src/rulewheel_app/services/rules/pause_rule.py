"""Pausing a rule in this person's hooks. The pause stays here, and the override counts."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path

from rulewheel.errors import BadInputError, RulewheelError
from rulewheel.personal_names import PERSONAL_MARK
from rulewheel_app.agents.shell_detection import agent_here
from rulewheel_app.destinations.bundle_file import carried_bundle
from rulewheel_app.hooks.conversation import Conversation
from rulewheel_app.hooks.overrides import record_override
from rulewheel_app.local.pauses import Pauses
from rulewheel_app.local.place import Place, memory_lock
from rulewheel_app.local.private_files import files_in
from rulewheel_app.local.spool import Spool
from rulewheel_app.repo.checkout import Checkout
from rulewheel_app.services.rules.read_rules import known_rules
from rulewheel_app.services.rules.rulebook import Rulebook
from rulewheel_app.services.spool.foreground import places_here, take_spool
from rulewheel_app.services.workspace import Workspace

# How long a pause waits for its turn, and how old a finding may be for a pause to be about it.
A_WHILE = timedelta(hours=1)


class LocalPauses:
    """Those of the repository around `folder`. Ids may be unique prefixes."""

    def __init__(self, workspace: Workspace, folder: Path) -> None:
        self._workspace = workspace
        self._folder = folder
        self._now = workspace.deployment.clock().timestamp()
        self._places = places_here(workspace, folder)

    @property
    def is_possible(self) -> bool:
        """The folder is in a repository of the project."""
        return bool(self._places)

    def until(self, full_id: str) -> datetime | None:
        ends = (Pauses(place, self._now).until(full_id) for place in self._places)
        return next((datetime.fromtimestamp(end, UTC) for end in ends if end), None)

    def for_everyone(self, full_id: str) -> datetime | None:
        """The end of a pause that is committed."""
        if full_id.startswith(PERSONAL_MARK):
            return None
        until = (self._known if full_id in self._known else self._committed).get(full_id)
        return until if until and until.timestamp() > self._now else None

    @cached_property
    def _known(self) -> dict[str, datetime | None]:
        return known_rules(self._workspace)

    @cached_property
    def _committed(self) -> dict[str, datetime | None]:
        with suppress(BadInputError):  # a team's server may lack a committed rule
            if bundle := carried_bundle(self._folder, self._workspace.project):
                return {rule.id: rule.paused_until for rule in bundle.rules}
        return {}

    def in_words(self, full_id: str) -> str:
        """Empty if it is not paused."""
        if (until := self.until(full_id)) is None:
            until = self.for_everyone(full_id)
            return f"paused for everyone until {until:%Y-%m-%d %H:%M} UTC" if until else ""
        turn = "for the next turn that it would object to, or " * self.is_for_a_turn(full_id)
        where = "in every repository" if full_id.startswith(PERSONAL_MARK) else "here"
        return f"paused {where} {turn}until {until:%Y-%m-%d %H:%M} UTC"

    def is_for_a_turn(self, full_id: str) -> bool:
        return any(Pauses(place, self._now).is_for_a_turn(full_id) for place in self._places)

    def pause(self, rule_id: str, span: timedelta | None, reason: str) -> str:
        """With no `span`, for one turn. Returns the whole id.

        To change the length of a pause is no second override.
        """
        if agent_here():
            raise RulewheelError(
                "only a person can pause a rule, and this is an agent's shell. "
                "Run the command in a terminal of your own"
            )
        rule = Rulebook(self._workspace, Path(Checkout(self._folder).top)).named(rule_id)
        if not rule.check.runs:
            raise RulewheelError("the rule has no check, so there is nothing to pause")
        if not self.is_possible:
            raise RulewheelError(f"pause it in a repository of project {self._workspace.project}")
        if self.until(rule.id) is None:
            self._override(self._places[0], rule.id, reason)
        until = self._now + (span or A_WHILE).total_seconds()
        for place in self._places:
            with memory_lock(place.folder):
                Pauses(place, self._now).add(rule.id, until, for_a_turn=span is None)
        take_spool(self._workspace, self._folder)
        return rule.id

    def resume(self, rule_id: str) -> tuple[str, bool]:
        """Returns the whole id, and whether it was paused."""
        rule = Rulebook(self._workspace, Path(Checkout(self._folder).top)).named(rule_id)
        was_paused = self.until(rule.id) is not None
        for place in self._places:
            with memory_lock(place.folder):
                Pauses(place, self._now).end(rule.id)
                for each in (one for one in self._recent(place) if rule.id in one.waived):
                    each.waived = [id_ for id_ in each.waived if id_ != rule.id]
                    each.save(place, each.seen_at)
                    was_paused |= each.turn_is_open
        return rule.id, was_paused

    def _override(self, place: Place, rule_id: str, reason: str) -> None:
        """On the finding that the person has just seen, if there is one."""
        spool = Spool(place, self._now)
        with memory_lock(place.folder):
            for each in self._recent(place):
                fresh = [one for one in each.objections if one.turn >= each.turn - 1]
                if any(one.rule_id == rule_id for one in fresh):
                    record_override(spool, rule_id, fresh, reason, each.id)
                    # Or the person's next prompt would count as keeping that finding.
                    each.objections = [one for one in each.objections if one.rule_id != rule_id]
                    each.flagged = [one for one in each.flagged if one.rule_id != rule_id]
                    each.save(place, each.seen_at)
                    break
            else:
                record_override(spool, rule_id, (), reason)
            spool.flush()

    def _recent(self, place: Place) -> list[Conversation]:
        """The latest first."""
        known = map(Conversation.read, files_in(place.file("conversations")))
        recent = (one for one in known if one.seen_at > self._now - A_WHILE.total_seconds())
        return sorted(recent, key=lambda one: one.seen_at, reverse=True)
