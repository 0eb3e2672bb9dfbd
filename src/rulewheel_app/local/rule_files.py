"""The bundles that hold in a place: the committed one, and the project's copy in the home."""

import os

from rulewheel_app.local.place import Place, trust_record
from rulewheel_app.local.private_files import (
    checksum,
    files_in,
    read_json,
    stamp_of,
    stamp_of_files_in,
    write_json,
)
from rulewheel_app.local.project_homes import id_carried_by, personal_home
from rulewheel_app.repo.checkout import BUNDLE_FILE, PACKS_FOLDER, RULES_FOLDER

_NOTED = "project.json"


class RuleFiles:
    """`named` is the project that the settings name. Another's committed rules do not count."""

    def __init__(self, place: Place) -> None:
        top = place.checkout.carrier
        noted = {} if place.project else read_json(place.file(_NOTED))
        self.named: str | None = place.project or noted.get("named")
        unmarked = None if place.checkout.identity else "default"
        project = self.named or id_carried_by(top) or unmarked or noted.get("project")
        self.paths = [os.path.join(top, BUNDLE_FILE)]
        self.paths += [kept_bundle(place.home, project)] if project else []
        self.trust_record = trust_record(place.checkout)
        is_ours = not self.named or id_carried_by(top) in (None, self.named)
        self.packs = pack_files(top) if is_ours else []
        self.personal = personal_bundle(place.home)
        stamps = map(stamp_of, [*self.paths[1:], *self.packs, self.personal, self.trust_record])
        self.version = checksum(self.named, committed_stamp(top), *stamps)

    def is_trusted(self) -> bool:
        """Whether the person has set the repository up, trusted it, or approved a rule of it."""
        kept = (rule for file in self.paths[1:] for rule in read_json(file).get("rules", ()))
        return os.path.isfile(self.trust_record) or any(not r.get("inherited") for r in kept)


def committed_stamp(top: str) -> str:
    """Changes whenever a file of the bundle does. An editor may leave the folder's time alone."""
    rules = stamp_of_files_in(os.path.join(top, RULES_FOLDER))
    return checksum(stamp_of(os.path.join(top, BUNDLE_FILE)), rules)


def pack_files(top: str) -> list[str]:
    return [file for file in files_in(os.path.join(top, PACKS_FOLDER)) if file.endswith(".json")]


def personal_bundle(home: str) -> str:
    return os.path.join(personal_home(home), "rules.json")


def kept_bundle(home: str, project: str) -> str:
    return os.path.join(home, "bundles", f"{checksum(project)}.json")


def note_project(place: Place, project: str, named: str | None) -> None:
    """The hook has no time to read rulewheel.yaml, or to work out an id that is not committed."""
    noted = {"project": project, "named": named}
    if read_json(place.file(_NOTED)) != noted:
        write_json(place.file(_NOTED), noted)


def noted_project(folder: str) -> str | None:
    """Of a place's folder."""
    return read_json(os.path.join(folder, _NOTED)).get("project")
