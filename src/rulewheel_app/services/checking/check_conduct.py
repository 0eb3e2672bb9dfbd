"""The rules on conduct, in a run of `check`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from rulewheel.checks.conduct.settle import settle_change
from rulewheel.checks.findings import ActiveCheck
from rulewheel.limits import MAX_CHECKED_FILE_BYTES
from rulewheel_app.checking.conduct_scan import with_conduct
from rulewheel_app.checking.repository_change import Comparison, RepositoryChange, is_merging
from rulewheel_app.checking.scan import Scan, Unjudged
from rulewheel_app.checking.targets import Skipped, located, relative
from rulewheel_app.repo.git import BlobReader


def check_conduct(
    scan: Scan,
    root: Path,
    comparison: Comparison | None,
    resting: Mapping[str, str],
    paths: Sequence[str],
    folder: Path,
) -> Scan:
    """`paths` narrow what is reported. The whole change is still judged."""
    if not (rules := [check for check in scan.checks if check.check.conduct() is not None]):
        return scan
    if comparison is None or (not comparison.commits and is_merging(root)):
        cause = "this commit is a merge" if comparison else "a rule on conduct needs a change"
        return _passed_over(scan, rules, cause, unseen=not comparison)
    with BlobReader(root, MAX_CHECKED_FILE_BYTES) as blobs:
        source = RepositoryChange(root, blobs)
        change = source.read(comparison)
        if not change.actions:
            return _passed_over(scan, rules, "nothing changed", unseen=False)
        allowed = {
            check.id: f"the message of {commit} lets this change past it"
            for prefix, commit in source.allowed.items()
            for check in rules
            if check.id.startswith(prefix)
        }
        settle = partial(settle_change, change=change)
        whole = with_conduct(scan, change.actions, settle, source.start, {**allowed, **resting})
    folder = folder.resolve()
    places, found = [located(path, folder) for path in paths] or [root], list(scan.findings)
    for each in whole.findings[len(found) :]:
        if not each.in_a_file:
            found.append(each)
        elif any(map((file := root / each.repo_path).is_relative_to, places)):
            found.append(replace(each, path=relative(file, folder)))
    unread = {relative(root / path, folder): why for path, why in source.unread.items()}
    listed = {each.path for each in scan.skipped}
    skipped = (Skipped(path, why) for path, why in unread.items() if path not in listed)
    return replace(whole, findings=tuple(found), skipped=(*scan.skipped, *skipped))


def _passed_over(scan: Scan, rules: Sequence[ActiveCheck], cause: str, unseen: bool) -> Scan:
    return replace(scan, unjudged=tuple(Unjudged(rule, cause, unseen=unseen) for rule in rules))
