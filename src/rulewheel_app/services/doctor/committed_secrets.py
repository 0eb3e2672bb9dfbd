"""Whether the rules' files hold a secret, or once did."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rulewheel.errors import RulewheelError
from rulewheel.publication.public_rule import holds_a_secret
from rulewheel_app.destinations.bundle import Bundle
from rulewheel_app.destinations.bundle_file import bundle_at, read_bundle
from rulewheel_app.repo.checkout import BUNDLE_FILE, RULES_FOLDER
from rulewheel_app.repo.git import git_line
from rulewheel_app.services.doctor.diagnosis import Diagnosis
from rulewheel_app.terminal import SHORT_ID

_VERSIONS = 50


def check_secrets(top: Path) -> Iterator[Diagnosis]:
    """The secret itself is never printed."""
    with suppress(RulewheelError):  # a damaged bundle has a check of its own
        if ids := _leaking(read_bundle(top)):
            cure = (
                "Change the secret, since whoever can read the repository has it. Then run "
                "`rulewheel sync`, which takes it out, and commit."
            )
            detail = f"The bundle and the files made from it hold a secret, in rule {ids}"
            yield Diagnosis("secrets", "problem", detail, cure)
            return
    for commit, bundle in _committed(top):
        if ids := _leaking(bundle):
            detail = f"Commit {commit} has a secret in the bundle, in rule {ids}"
            yield Diagnosis("secrets", "warning", detail, "Change the secret, if you have not yet.")
            return


def _leaking(bundle: Bundle | None) -> str:
    rules = bundle.rules if bundle else ()
    return ", ".join(rule.id[:SHORT_ID] for rule in rules if holds_a_secret(rule))


def _committed(top: Path) -> Iterator[tuple[str, Bundle | None]]:
    with suppress(RulewheelError):  # no repository, or no commit yet
        for commit in git_line(
            top, "log", f"-{_VERSIONS}", "--format=%h", "--", BUNDLE_FILE, RULES_FOLDER
        ).split():
            with suppress(RulewheelError):
                yield commit, bundle_at(top, commit)
