"""A pack as its author keeps it: `pack.yaml`, and a file for each rule in `rules/`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from rulewheel.domain.rules import RuleContent
from rulewheel.errors import BadInputError, RulewheelError
from rulewheel.learning.validity import as_proposed
from rulewheel.text.decode import decode
from rulewheel.text.yaml_text import as_yaml, yaml_documents
from rulewheel_app.destinations.bundle import BundledRule
from rulewheel_app.destinations.rule_file import rule_in, rule_text
from rulewheel_app.repo.bundle_files import rule_path
from rulewheel_app.services.personal.portable import portable
from rulewheel_app.sources.packs.fetch_pack import MANIFEST, MOST_RULES, RULES

_FORMAT = 1
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")


def pack_name(name: object) -> str:
    if not (isinstance(name, str) and _NAME.fullmatch(name)):
        raise BadInputError("a pack needs a `name` of up to 60 characters, from a-z, 0-9 and -")
    return name


def read_pack(files: Mapping[str, bytes]) -> tuple[str, dict[str, RuleContent]]:
    """Its name, and its rules by id. Each must pass what a rule that a person writes must."""
    documents = yaml_documents(decode(files[MANIFEST]), MANIFEST, len(files[MANIFEST]))
    if not (len(documents) == 1 and isinstance(manifest := documents[0], dict)):
        raise BadInputError(f"{MANIFEST} must hold a line of the form `name: NAME`")
    if str(number := manifest.get("format", _FORMAT)) != str(_FORMAT):
        raise BadInputError(f"{MANIFEST} has format {number}, which needs a newer Rulewheel")
    rules = {}
    for path in sorted(files.keys() - {MANIFEST}):
        if (rule := rule_in(path, files[path])).id in rules:
            raise BadInputError(f"the pack has two files for rule {rule.id}")
        try:
            rules[rule.id] = as_proposed(portable(rule))
        except BadInputError as error:
            raise BadInputError(f"{path}: {error}") from error
    if not rules:
        raise BadInputError(f"the pack has no rule: each is a file such as {RULES}/NAME.yaml")
    return pack_name(manifest.get("name")), rules


def write_pack(folder: Path, name: str, rules: Sequence[BundledRule]) -> None:
    """A pack that is there already is replaced, so that its repository shows what changed."""
    if not 0 < len(rules) <= MOST_RULES:
        raise RulewheelError(f"a pack has from 1 to {MOST_RULES} rules, and here are {len(rules)}")
    old = [*(folder / RULES).glob("*.yaml"), *(folder / RULES).glob("*.yml")]
    if old and not (folder / MANIFEST).is_file():
        raise RulewheelError(f"{folder / RULES} holds other files, and {folder} is no pack")
    texts = {folder / MANIFEST: as_yaml({"format": _FORMAT, "name": pack_name(name)})}
    for rule in rules:
        kept = {"id", "maturity", "revision", "shadow", "blocks", "approved_at"}
        public = BundledRule(
            **dict(portable(rule)), **rule.model_dump(include=kept), proposal_id=rule.id
        )
        texts[folder / RULES / Path(rule_path(rule.id)).name] = rule_text(public)
    (folder / RULES).mkdir(parents=True, exist_ok=True)
    for file, text in texts.items():
        file.unlink(missing_ok=True)  # never through a link
        file.write_text(text, encoding="utf-8")
    for file in set(old) - texts.keys():
        file.unlink()
