"""The rules of all levels, each with where it comes from."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from rulewheel.checks.scope import compile_scope
from rulewheel.domain.values import Value, invalid_as
from rulewheel.errors import BadInputError
from rulewheel.levels.compose import Level, compose
from rulewheel_app.destinations.bundle import Bundle, BundledRule
from rulewheel_app.local.private_files import read_bytes
from rulewheel_app.local.rule_files import pack_files, personal_bundle
from rulewheel_app.repo.checkout import PACKS_FOLDER
from rulewheel_app.repo.git import git_paths, run_git
from rulewheel_app.repo.taken_pack import Fields, read_taken, rules_of, taken_in


class Origin(Value):
    level: Level = "project"
    pack: str | None = Field(None, description="Its name, if the level is `pack`.")
    switched_off: bool = False
    in_force: bool = Field(True, description="False if it is off, or gives way everywhere.")
    conflict: str | None = Field(None, description="The rule that it gives way to, and why.")

    @property
    def source(self) -> str:
        return f"pack {self.pack}" if self.pack else self.level


class PlacedRule(BundledRule, Origin):
    gives_way_to: tuple[tuple[str, str], ...] = Field((), exclude=True)

    @property
    def origin(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in Origin.model_fields}


def placed_rules(
    project: Iterable[BundledRule],
    packs: Iterable[PlacedRule] = (),
    personal: Iterable[BundledRule] = (),
    trusted: bool = True,
) -> list[PlacedRule]:
    """With those that are not in force, whose scope stays as it was written."""
    packs = list(packs)
    placed = compose(
        project, (rule for rule in packs if not rule.switched_off), personal, vars, trusted
    )
    facts = ("level", "scope", "in_force", "conflict", "gives_way_to")
    return [
        PlacedRule.model_construct(**vars(one.rule) | {name: getattr(one, name) for name in facts})
        for one in placed
    ] + [rule for rule in packs if rule.switched_off]


def pack_rules(top: Path | None) -> list[PlacedRule]:
    """A pack that cannot be used is an error, so that no gate passes without it."""
    files = pack_files(str(top)) if top else ()
    return [rule for file in files for rule in rules_in_pack(read_taken(file))]


def pack_rules_at(top: Path, commit: str) -> list[PlacedRule]:
    """With no commit, the index's. One that cannot be used is passed over, so it can be mended."""
    listing = ("ls-tree", "--name-only", commit) if commit else ("ls-files",)
    rules = []
    for path in git_paths(top, *listing, "--", f"{PACKS_FOLDER}/"):
        with suppress(BadInputError):
            data = run_git(top, "cat-file", "blob", f"{commit}:{path}")
            rules += rules_in_pack(taken_in(Path(path).stem, data))
    return rules


def personal_rules(home: str) -> tuple[BundledRule, ...]:
    """As the hook has them."""
    data = read_bytes(file := personal_bundle(home))
    cure = f"run `rulewheel --personal rules list` to write {file} again, as it is damaged: "
    with invalid_as(BadInputError, cure):
        return Bundle.model_validate_json(data).rules if data else ()


def rules_in_pack(pack: Fields) -> list[PlacedRule]:
    with invalid_as(BadInputError, f"{PACKS_FOLDER}/{pack['name']}.json cannot be used: "):
        rules = [
            PlacedRule.model_validate(one | {"level": "pack", "in_force": not one["switched_off"]})
            for one in rules_of(pack, off_too=True)
        ]
    for rule in rules:
        rule.check.validate()
        compile_scope(rule.scope)
    return rules
