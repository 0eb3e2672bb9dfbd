"""Between firings: noticing edits, ending idle conversations, and letting things expire."""

import time
from collections.abc import Callable, Collection, Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from rulewheel_app.hooks.conversation import HISTORIES, Conversation
from rulewheel_app.hooks.edits.agents_commits import agents_commits
from rulewheel_app.hooks.edits.ledger import DAYS_FOLLOWED, DAYS_KEPT, LEDGER, OBEYED, Ledger
from rulewheel_app.hooks.edits.snapshots import Snapshots
from rulewheel_app.hooks.rules.index import Index
from rulewheel_app.local.hook_failures import FailingOpen
from rulewheel_app.local.place import Place, folders_in, memory_lock
from rulewheel_app.local.private_files import files_in, remove, stamp_of
from rulewheel_app.local.spool import Spool, holds_corrections, spooled
from rulewheel_app.repo.commit_log import CommitLog

if TYPE_CHECKING:
    from rulewheel.checks.findings import ActiveCheck

# Not every agent says that a conversation has ended.
_IDLE_SECONDS = 6 * 3600
_MOST_SPOOLED = 20_000
_SECONDS_KEPT = DAYS_KEPT * 86_400


def look_around(place: Place, now: float, fixed: Collection[str] = ()) -> None:
    """`fixed` are the real paths of files that a rule has just changed, and no person."""
    spool, failing_open = Spool(place, now), FailingOpen("drain", place)
    with memory_lock(place.folder):
        index = cache(lambda: Index(place, failing_open))
        snapshots = Snapshots(place, spool, now, index)
        try:
            snapshots.look(fixed)
            _follow_code(spool, snapshots.ledger, index)
        except OSError as error:  # one unreadable file must not hold the spool back
            failing_open.note(str(error))
        spool.flush()
        snapshots.ledger.save()
        for file in files_in(place.file("conversations")):
            _follow_commands(place, file, snapshots.ledger, now)
    _remove_stale(files_in(place.file("indexes")))


def expire_elsewhere(home: str) -> None:
    """A repository that is never opened again would keep its snapshots for ever."""
    for folder in folders_in(home):
        for name in ("snapshots", "conversations", HISTORIES):
            _remove_stale(files_in(str(Path(folder, name))))
        _remove_stale(files_in(str(Path(folder, OBEYED))), DAYS_FOLLOWED * 86_400)
        # A hook that was killed may have left half a file.
        _remove_stale(map(str, [Path(folder, LEDGER), *Path(folder).rglob("*.part")]))


def bound_the_spool(place: Place) -> None:
    """In a long outage the oldest verdicts give way, and never a correction."""
    surplus = [file for file in spooled(place) if not holds_corrections(file)][:-_MOST_SPOOLED]
    for file in surplus:
        remove(file)
    if surplus:
        FailingOpen("drain", place).note(f"the spool was full: {len(surplus):,} firings are lost")


def _follow_code(spool: Spool, ledger: Ledger, index: Callable[[], Index]) -> None:
    if not files_in(spool.place.file(OBEYED)):
        return
    from rulewheel_app.hooks.code.obeyed import follow
    from rulewheel_app.hooks.rules.active import active_check

    @cache
    def check_of(rule_id: str) -> "ActiveCheck | None":
        ids = index().ids
        return active_check(index().rule(ids.index(rule_id))) if rule_id in ids else None

    for finding, outcome in follow(spool.place, ledger, spool.now, check_of):
        spool.observed(finding.rule_id, finding.id, outcome)


def _follow_commands(place: Place, file: str, ledger: Ledger, now: float) -> None:
    """To commit what a conversation wrote is to keep the commands that it ran."""
    conversation, spool = Conversation.read(file), Spool(place, now)
    idle, states = now - conversation.seen_at, [each.state for each in conversation.flagged]
    if "ran" in states and not ledger.is_command_running():
        log_of = cache(lambda top: CommitLog(top, agents_commits(place)))
        for each in (each for each in conversation.flagged if each.state == "ran"):
            if any(log_of(each.top).persons_commits(each.mark, p) for p in conversation.paths):
                conversation.keep(each, spool)
    if idle > _IDLE_SECONDS:
        conversation.settle(spool)
    if states != [each.state for each in conversation.flagged]:
        spool.flush()
        conversation.save(place, conversation.seen_at)
    if idle > _SECONDS_KEPT:
        remove(file)


def _remove_stale(files: Iterable[str], seconds: float = _SECONDS_KEPT) -> None:
    for file in files:
        if (stamp := stamp_of(file)) and time.time() - stamp[0] / 1e9 > seconds:
            remove(file)
