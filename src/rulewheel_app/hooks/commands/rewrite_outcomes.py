"""What became of a rewritten, advised or denied command."""

import re

from rulewheel_app.hooks.conversation import Conversation, FlaggedCommand, conversation_file
from rulewheel_app.hooks.excerpts import excerpt
from rulewheel_app.hooks.hook_run import HookRun
from rulewheel_app.local.private_files import files_in

_TAKES_BACK = (
    r"\b(?:do not|don.?t|stop|never) rewrit|\b(?:undo|revert) (?:the|that) rewrite"
    r"|\boriginal command\b"
)


def command_succeeded(run: HookRun) -> None:
    """Agents report the command that ran, so one that ignored the rewrite shows here."""
    command, top = run.payload.call.command, run.place.checkout.top
    for each in run.conversation.flagged:
        if each.state in ("advised", "rewritten") and _shows_obedience(each, command):
            from rulewheel_app.repo.commit_log import CommitLog

            each.state, each.top, each.mark = "ran", top, CommitLog(top).now
            run.spool.observed(each.rule_id, each.id, "obeyed")


def person_said(run: HookRun, text: str, corrects: bool) -> None:
    """A rule that the person takes back also rests for the turn, so that they get their way."""
    conversation = run.conversation
    if _take_back(run, conversation, text):
        return
    for each in conversation.flagged:
        if each.state == "ran" and not (corrects and _objects(each, text)):
            each.state = "heard"
    if corrects:  # they may have come back to it in a new conversation
        own = conversation_file(run.place, conversation.id)
        files = (file for file in files_in(run.place.file("conversations")) if file != own)
        for other in sorted(map(Conversation.read, files), key=lambda one: -one.seen_at):
            if _take_back(run, other, text, by_name=True):
                other.save(run.place, other.seen_at)
                return


def _take_back(run: HookRun, conversation: Conversation, text: str, by_name: bool = False) -> bool:
    """Of those already kept, only the last turn's: one exception does not condemn them all."""
    meant = [each for each in conversation.flagged if _asks_back(each, text, by_name)]
    last = max((each.turn for each in meant), default=0)
    for each in (each for each in meant if each.state != "kept" or each.turn == last):
        conversation.flagged.remove(each)
        run.conversation.waived.append(each.rule_id)
        run.spool.observed(each.rule_id, each.id, "undone")
    return bool(meant)


def _objects(flagged: FlaggedCommand, text: str) -> bool:
    """Of a correction. It may be about this command, unless it asks for the rule's own words."""
    return not _prefers(text, flagged.new, flagged.old, flagged.wanted)


def _shows_obedience(flagged: FlaggedCommand, command: str) -> bool:
    """It runs the rule's words on the same thing, where no pipe or list can hide a failure."""
    from rulewheel.actions.command_match import places_of, words_of
    from rulewheel.syntax.shell import parse_script

    old, new = words_of(flagged.old), words_of(flagged.new)
    wanted = parse_script(flagged.wanted).commands
    # The word after the rule's own must be the same too, if the rule could say what that is.
    asked = [
        tuple(word.text for word in words[place : place + len(new) + 1])
        for words in wanted
        for place in places_of(words, new)
    ]
    script = parse_script(excerpt(command))
    if any(places_of(words, old, new) for words in script.commands):
        return False
    return any(places_of(words, each) for words in script.telling for each in asked or [new])


def _asks_back(flagged: FlaggedCommand, text: str, by_name: bool) -> bool:
    said = text.lower()
    speaks_of_it = flagged.state != "advised" and ("rewrit" in said or "original" in said)
    if speaks_of_it and not by_name and re.search(_TAKES_BACK, said):
        return True
    return _prefers(text, flagged.old, flagged.new, flagged.wanted)


def _prefers(text: str, this: str, to: str, last_command: str) -> bool:
    wanted, unwanted = set(this.lower().split()), set(to.lower().split())
    if not any(word in text.lower() for word in wanted):
        return False
    from rulewheel.language.pairs import pairs_in
    from rulewheel.language.words import sentences

    def names(term: str, side: set[str], other: set[str]) -> bool:
        words = set(term.lower().split())
        return not words.isdisjoint(side) and words.isdisjoint(other - side)

    pairs = pairs_in(sentences(text), last_command)
    return any(names(p.new, wanted, unwanted) and names(p.old, unwanted, wanted) for p in pairs)
