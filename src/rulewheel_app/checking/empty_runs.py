"""A gate that had no rule, or no code to look at, has not passed."""

import os
from contextlib import suppress
from pathlib import Path

from rulewheel.errors import RulewheelError
from rulewheel_app.checking.changed_files import baseline, commit_range, has_tracked_changes
from rulewheel_app.repo.checkout import BUNDLE_FILE
from rulewheel_app.repo.committed_project import carrier_of, top_of
from rulewheel_app.repo.git import git_line

_CI_VARIABLES = ("CI", "GITHUB_ACTIONS", "GITLAB_CI", "JENKINS_URL", "TEAMCITY_VERSION", "TF_BUILD")


def in_ci() -> bool:
    return any(os.environ.get(name, "").lower() not in ("", "0", "false") for name in _CI_VARIABLES)


def require_a_bundle(folder: Path) -> None:
    """For a run with no rule. An empty bundle shows that the project has none yet."""
    if carrier_of(folder):
        return
    commit = ""
    with suppress(RulewheelError):
        top = top_of(folder) or folder
        commit = git_line(top, "rev-list", "-1", "--abbrev-commit", "HEAD", "--", BUNDLE_FILE)
    if commit:
        raise RulewheelError(
            f"nothing was checked, as {BUNDLE_FILE} is gone (see commit {commit}). "
            "Restore it from git, or start afresh with `rulewheel init`."
        )
    if in_ci():
        raise RulewheelError(
            f"nothing was checked, as there is no {BUNDLE_FILE}. `rulewheel sync` writes it."
        )


def why_no_change(root: Path, base: str | None, staged: bool, commits: str | None) -> str | None:
    """If the comparison could not have shown anything that was committed."""
    if commits:
        return f"{commits} holds no commit." if len({*commit_range(root, commits)}) == 1 else None
    if baseline(root, base) != baseline(root, None) or has_tracked_changes(root, staged):
        return None
    if base:
        return f"{base} already has every commit of HEAD. Give --base the commit before the change."
    cause = "nothing is staged" if staged else "nothing differs from HEAD"
    return f"{cause}. To check a branch's commits, give --base, as in `--base main`."
