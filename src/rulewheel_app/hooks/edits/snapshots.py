"""Remembering what the agent wrote, and noticing when a person changes it."""

from __future__ import annotations

import os
from collections import Counter

from rulewheel_app.hooks.edits.git_head import head_of, only_committed
from rulewheel_app.hooks.edits.ledger import Ledger, Running, Written
from rulewheel_app.hooks.excerpts import redacted
from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import checksum, read_json, stamp_of, write_json
from rulewheel_app.local.spool import EDIT, Spool
from rulewheel_app.repo.checkout import Checkout, shown_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection

    from rulewheel_app.agents.writes import Write
    from rulewheel_app.hooks.readable_files import SourceFile
    from rulewheel_app.hooks.rules.index import Index

_LARGEST_FILE = 256 * 1024


class Snapshots:
    """A snapshot is a file's redacted text, and how often the agent wrote each of its lines."""

    def __init__(self, place: Place, spool: Spool, now: float, index: Callable[[], Index]) -> None:
        self.ledger = Ledger(place, now)
        self._place = place
        self._spool = spool
        self._now = now
        self._index = index

    def begin(self, conversation: str, call: str, files: dict[str, str] | None) -> Running:
        running = Running(conversation=conversation, files=files, time=self._now)
        if files is None:
            gits = {each.top: each.git for each in self.ledger.written.values()}
            gits[self._place.checkout.top] = self._place.checkout.git
            running.heads = {top: [git, *head_of(git)] for top, git in gits.items() if git}
        self.ledger.running[f"{conversation} {call}"] = running
        return running

    def begin_background(self, conversation: str, call: str) -> None:
        """Under a name of its own, since an agent may give all its commands one id."""
        running = Running(conversation=conversation, files=None, time=self._now, background=True)
        self.ledger.running[f"{conversation} &{call}"] = running

    def finish(self, conversation: str, call: str) -> Running | None:
        return self.ledger.running.pop(f"{conversation} {call}", None)

    def finish_all(self, conversation: str) -> None:
        """A call that never reported its end was refused, so what changed is not its doing."""
        own = {k: c for k, c in self.ledger.running.items() if c.conversation == conversation}
        ended = [self.ledger.running.pop(key) for key, c in own.items() if not c.background]
        self.look(None if any(call.ends_unreported for call in ended) else ())

    def finish_background(self, conversation: str, notice: str | None = None) -> None:
        """All of it, or the work that the agent's notice names."""
        for key in list(self.ledger.running):
            id_ = key.removeprefix(f"{conversation} &")
            if id_ != key and (notice is None or id_ in notice):
                del self.ledger.running[key]

    def look(self, agents: Collection[str] | None = ()) -> None:
        """Account for every change. `agents` are files that the agent changed; None is all."""
        heads = {git: head_of(git) for git in {each.git for each in self.ledger.written.values()}}
        for file, written in list(self.ledger.written.items()):
            if stamp_of(file) == written.stamp:
                written.move_to(heads[written.git])
                continue
            by_agent = agents is None or file in agents or self.ledger.has_background_work()
            if not by_agent and self.ledger.is_busy(file):
                continue  # whose it is shows when that call ends, or turns out never to have run
            # If it cannot be read, it is forgotten rather than tried at every firing.
            del self.ledger.written[file]
            if only_committed(written.git, written.head):
                self._changed(file, written, by_agent)
            if file not in self.ledger.written:  # git took the code away, which mends nothing
                self.ledger.findings.pop(file, None)

    def remember(self, source: SourceFile, write: Write, conversation: str, was: str) -> None:
        """After the agent's write. `was` is the file's checksum before it, if that is known."""
        from rulewheel_app.hooks.edits.authorship import written_by

        known = self.ledger.written.pop(source.file, None)
        stamp, text = stamp_of(source.file), source.remembered(_LARGEST_FILE)
        if not text:
            return
        safe = redacted(text)
        authored = self._snapshot(source.file)[1] if known else {}
        self.ledger.written[source.file] = Written(
            stamp=stamp,
            top=source.checkout.top,
            git=source.checkout.git,
            head=head_of(source.checkout.git),
            originals=known.originals_with(was) if known else [was],
            conversation=conversation,
            time=self._now,
        )
        gained = written_by(text, safe, *map(source.code_in, write.sides()))
        self._keep(source, safe, Counter(authored) + Counter(gained), "agent")

    def _changed(self, file: str, written: Written, by_agent: bool) -> None:
        from rulewheel_app.hooks.edits.authorship import brought_in, reformatted
        from rulewheel_app.hooks.readable_files import SourceFile

        stamp = stamp_of(file)
        source = SourceFile.of(file, Checkout(written.top))
        if not (stamp and source and os.path.realpath(file) == file and source.may_be_read):
            return
        text = source.remembered(_LARGEST_FILE)
        if not text:
            return
        (before, authored), safe = self._snapshot(file), redacted(text)
        if safe != before and not by_agent:
            self._note_overrides(source, before, text, authored, written.conversation)
        if safe != before and checksum(text) in written.originals:
            return  # discarded, which teaches nothing
        if before and safe != before and not by_agent:
            from rulewheel.text.redaction.moved_out import secrets_moved_out, without

            secrets = secrets_moved_out(before, safe)
            own = {without(secrets, line): count for line, count in authored.items()}
            was = without(secrets, before)
            path = shown_path(source.path)
            edit = {"path": path, "before": was, "after": safe, "authored": own}
            self._spool.add(EDIT, edit | {"conversation": written.conversation}, str(written.time))
        gained = brought_in(before, safe) if by_agent else reformatted(before, safe, authored)
        written.stamp, written.by_agent = stamp, by_agent
        written.move_to(head_of(written.git))
        self.ledger.written[file] = written
        self._keep(
            source, safe, Counter(authored) + Counter(gained), "agent" if by_agent else "person"
        )

    def _keep(self, source: SourceFile, text: str, authored: dict[str, int], by: str) -> None:
        present = set(map(str.strip, text.split("\n")))
        authored = {line: count for line, count in authored.items() if line in present}
        write_json(self.ledger.snapshot_of(source.file), {"text": text, "authored": authored})
        if findings := self.ledger.findings.get(source.file):
            bare = "".join(text.split())
            if "rulewheel:" in text or any(each.code not in bare for each in findings):
                from rulewheel_app.hooks.code.findings import judged

                left = judged(findings, self._index(), self._spool, source, text, by)
                self.ledger.findings[source.file] = left

    def _note_overrides(
        self, source: SourceFile, before: str, after: str, authored: dict[str, int], who: str
    ) -> None:
        from rulewheel_app.hooks.code.suspects import suspects

        if before and (rules := suspects(self._index(), source.path, before, after)):
            from rulewheel_app.hooks.code.findings import note_overrides

            note_overrides(self._spool, rules, source, before, after, authored, who)

    def _snapshot(self, file: str) -> tuple[str, dict[str, int]]:
        kept = read_json(self.ledger.snapshot_of(file))
        return kept.get("text", ""), kept.get("authored", {})
