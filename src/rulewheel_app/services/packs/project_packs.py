"""Adding, updating, switching and removing the packs of a repository."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from rulewheel.domain.rules import RuleContent
from rulewheel.domain.values import Value, invalid_as
from rulewheel.errors import BadInputError, NotFoundError, RulewheelError
from rulewheel.ids import content_id, id_among
from rulewheel_app.destinations.bundle import merged
from rulewheel_app.destinations.bundle_file import read_bundle
from rulewheel_app.destinations.levels import pack_rules, placed_rules, rules_in_pack
from rulewheel_app.destinations.paths import inside
from rulewheel_app.local.place import trust_record
from rulewheel_app.local.private_files import write_bytes
from rulewheel_app.local.rule_files import pack_files
from rulewheel_app.local.trusted_rewrites import trust_rewrites
from rulewheel_app.repo import taken_pack
from rulewheel_app.repo.checkout import PACKS_FOLDER, Checkout
from rulewheel_app.repo.committed_project import top_of
from rulewheel_app.repo.taken_pack import Fields, read_taken
from rulewheel_app.services.packs.pack_format import pack_name, read_pack
from rulewheel_app.services.review.incoming_rules import Incoming, IncomingRule, tried_here
from rulewheel_app.services.sync.rules_in_force import other_levels, own_bundle
from rulewheel_app.services.sync.sync_files import HandEditedError, adopt, sync
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.sources.packs.fetch_pack import fetch_pack, is_url
from rulewheel_app.terminal import SHORT_ID, counted


class Pin(Value):
    """A folder's `source` starts at the repository's top. `ref` is what an update follows."""

    source: str
    path: str = "."
    ref: str | None = None
    commit: str | None = None


class PackView(Pin):
    name: str
    digest: str
    modes: dict[str, str]


@dataclass(frozen=True)
class PackChange:
    name: str
    file: Fields
    preview: Incoming


class ProjectPacks:
    """Each change returns the paths that are now to be committed."""

    def __init__(self, workspace: Workspace, folder: Path) -> None:
        if (top := top_of(folder)) is None:
            raise RulewheelError(f"{folder} is in no repository, so it has no packs")
        self._workspace, self._folder, self._top = workspace, folder, top

    def listed(self) -> list[PackView]:
        return [_view(read_taken(file)) for file in pack_files(str(self._top))]

    def addition(self, pin: Pin, name: str | None, enforce: bool) -> PackChange:
        if not is_url(pin.source):  # as other clones will find it
            source = os.path.relpath((self._folder / pin.source).resolve(), self._top)
            pin = pin.model_copy(update={"source": Path(source).as_posix()})
        pin, own_name, rules = self._fetched(pin)
        if os.path.lexists(self._file(name := name or own_name)):
            raise RulewheelError(
                f"the project has a pack {name}: run `rulewheel packs update {name}`, "
                "or give this one another --name"
            )
        return self._change(name, pin, rules, None, enforce)

    def update(self, name: str, ref: str | None, enforce: bool) -> PackChange:
        old = _view(taken := read_taken(str(self._existing(name))))
        pin, _, rules = self._fetched(Pin(source=old.source, path=old.path, ref=ref or old.ref))
        return self._change(name, pin, rules, taken, enforce)

    def take(self, change: PackChange) -> list[str]:
        shown = (rule.check for rule in change.preview.rules if rule.change in ("new", "changed"))
        changed = self._write(change.name, change.file)
        trust_rewrites(trust_record(Checkout(self._top)), shown)
        return changed

    def switch(self, named: str, mode: str) -> tuple[int, list[str]]:
        """A rule, or all of a pack's that are not off. Also returns how many those are."""
        rules = pack_rules(self._top)
        if not (chosen := [r for r in rules if r.pack == named and not r.switched_off]):
            id_ = id_among(
                (r.id for r in rules), named, "pack or pack rule", self._workspace.project
            )
            chosen = [rule for rule in rules if rule.id == id_]
        taken = read_taken(str(self._file(name := str(chosen[0].pack))))
        taken["modes"] |= {rule.id: mode for rule in chosen}
        return len(chosen), self._write(name, taken)

    def remove(self, name: str) -> list[str]:
        self._existing(name)
        return self._write(name, None)

    def _fetched(self, pin: Pin) -> tuple[Pin, str, dict[str, RuleContent]]:
        fetched = fetch_pack(self._top, pin.source, pin.ref, pin.path)
        return pin.model_copy(update={"commit": fetched.commit}), *read_pack(fetched.files)

    def _change(
        self,
        name: str,
        pin: Pin,
        rules: Mapping[str, RuleContent],
        old: Fields | None,
        enforce: bool,
    ) -> PackChange:
        # Under ids of their own, a pack's rules can never pass for another's or the project's.
        contents = {content_id("pack", name, id_): content for id_, content in rules.items()}
        incoming = list(_compared(contents, old, enforce))
        dates = {rule["id"]: rule["approved_at"] for rule in old["rules"]} if old else {}
        now = self._workspace.deployment.clock().isoformat(timespec="seconds")
        held = [
            {"id": id_} | content.model_dump(mode="json") | {"approved_at": dates.get(id_, now)}
            for id_, content in contents.items()
        ]
        modes = {rule.id: rule.mode for rule in incoming if rule.change != "removed"}
        file = {"format": taken_pack.FORMAT, **pin.model_dump(), "modes": modes}
        file |= {"digest": content_id(held), "rules": held}
        if old and old == file | {"name": name}:
            same = Incoming(summary=f"Pack {name} is up to date.", digest="", rules=())
            return PackChange(name, file, same)
        conflicts = self._conflicts(file | {"name": name})
        digest = content_id(name, pin.model_dump(), [r.model_dump(mode="json") for r in incoming])
        for number, rule in enumerate(incoming):
            own = tuple(one for one in conflicts if rule.id[:SHORT_ID] in one)
            incoming[number] = rule.model_copy(update={"conflicts": own})
        tried = tried_here(self._workspace, incoming)
        preview = Incoming(summary=_summary(name, pin, incoming), digest=digest, rules=tried)
        return PackChange(name, file, preview)

    def _conflicts(self, taken: Fields) -> list[str]:
        packs, personal = other_levels(self._workspace, self._top)
        packs = [rule for rule in packs if rule.pack != taken["name"]] + rules_in_pack(taken)
        own = merged(own_bundle(self._workspace), read_bundle(self._top)).rules
        return [rule.conflict for rule in placed_rules(own, packs, personal) if rule.conflict]

    def _write(self, name: str, taken: Fields | None) -> list[str]:
        """The sync before it gives the bundle a format that older copies refuse by name.

        It also stops at a person's own edits, so the one after it overwrites none.
        """
        file, changed = self._file(name), [f"{PACKS_FOLDER}/{name}.json"]
        try:
            changed += adopt(self._workspace, self._top).changed
        except HandEditedError as error:
            raise RulewheelError(f"{error}. Run `rulewheel sync` first") from error
        except BadInputError:
            if taken:  # else it may be this very pack that is damaged
                raise
        if taken is None:
            file.unlink()
        else:
            fields = {key: value for key, value in taken.items() if key != "name"}
            file.parent.mkdir(exist_ok=True)
            write_bytes(str(file), f"{json.dumps(fields, indent=2, ensure_ascii=False)}\n".encode())
            file.chmod(0o644)
        return list(dict.fromkeys([*changed, *sync(self._workspace, self._top).changed]))

    def _file(self, name: str) -> Path:
        return inside(self._top, f"{PACKS_FOLDER}/{pack_name(name)}.json")

    def _existing(self, name: str) -> Path:
        if not (file := self._file(name)).exists():
            raise NotFoundError(f"the project has no pack {name}: see `rulewheel packs list`")
        return file


def _view(taken: Fields) -> PackView:
    with invalid_as(BadInputError, f"{PACKS_FOLDER}/{taken['name']}.json is damaged: "):
        return PackView.model_validate(taken)


def _compared(
    new: Mapping[str, RuleContent], old: Fields | None, enforce: bool
) -> Iterator[IncomingRule]:
    """A rule that is off stays off. One that checks something else goes back to shadow."""
    before = {one["id"]: RuleContent.model_validate(one) for one in old["rules"]} if old else {}
    for id_, content in (before | dict(new)).items():
        was, mode = before.get(id_), old["modes"].get(id_) if old else None
        is_same = was and (was.check, was.scope, was.severity) == (
            content.check,
            content.scope,
            content.severity,
        )
        now = mode if mode == "off" else "enforced" if enforce else mode if is_same else "shadow"
        change = "new" if was is None else "kept" if (was, mode) == (content, now) else "changed"
        given = {"id": id_, "mode": now, "change": change if id_ in new else "removed"}
        yield IncomingRule.model_validate(dict(content) | given)


def _summary(name: str, pin: Pin, rules: list[IncomingRule]) -> str:
    changes = [rule.change for rule in rules]
    counts = (f"{changes.count(c)} {c}" for c in ("new", "changed", "removed") if c in changes)
    at = f" at {pin.commit[:12]}" if pin.commit else ""
    held = counted(len(changes) - changes.count("removed"), "rule")
    return f"Pack {name}, from {pin.source}{at}, has {held}: {', '.join(counts) or 'none changed'}."
