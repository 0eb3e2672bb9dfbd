"""`rulewheel check`."""

import os
import shlex
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import chdir, closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from rulewheel.errors import OutageError, RulewheelError, WrongCallError
from rulewheel_app.cli.session import AsJson, Session, session_of
from rulewheel_app.terminal import SHORT_ID, counted, say

if TYPE_CHECKING:
    from rulewheel.domain.judgements import Audience
    from rulewheel_app.checking.repository_change import Comparison
    from rulewheel_app.checking.scan import Scan
    from rulewheel_app.checking.targets import Targets


def check(
    context: typer.Context,
    paths: Annotated[list[str] | None, typer.Argument(help="Files and folders.")] = None,
    diff: Annotated[bool, typer.Option("--diff", help="Only what the work tree adds.")] = False,
    staged: Annotated[bool, typer.Option("--staged", help="Only what the index adds.")] = False,
    base: Annotated[str | None, typer.Option(help="Compare with this branch, not HEAD.")] = None,
    commits: Annotated[
        str | None, typer.Option(metavar="A..B", help="Only what these commits add.")
    ] = None,
    message_file: Annotated[
        Path | None, typer.Option(help="As --staged, with the commit's message in this file.")
    ] = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID", envvar="RULEWHEEL_ALLOW", help="Let this change past a rule on conduct."
        ),
    ] = None,
    fix: Annotated[bool, typer.Option("--fix", help="Apply the rules' fixes.")] = False,
    unsafe_fixes: Annotated[
        bool, typer.Option("--unsafe-fixes", help="With --fix, also those of rules in shadow.")
    ] = False,
    pre_commit: Annotated[
        bool,
        typer.Option(
            "--pre-commit",
            envvar="PRE_COMMIT",
            help="With --staged: outside a commit, check the named files whole.",
        ),
    ] = False,
    pending: Annotated[
        bool, typer.Option("--pending", help="Also try pending proposals, and record nothing.")
    ] = False,
    form: Annotated[Literal["text", "json", "sarif"], typer.Option("--format")] = "text",
    shown_to: Annotated[
        Literal["person", "agent", "nobody"] | None,
        typer.Option(help="Who sees the findings, if the environment does not tell."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run the rules. Findings of a rule in shadow never change the exit code."""
    from rulewheel.domain.judgements import Audience
    from rulewheel.events.envelope import Topic
    from rulewheel_app.checking import output_formats, sarif, targets
    from rulewheel_app.checking.base_rules import dropped_rules
    from rulewheel_app.checking.changed_files import range_ends
    from rulewheel_app.checking.empty_runs import require_a_bundle
    from rulewheel_app.checking.repository_change import Comparison, message_in
    from rulewheel_app.checking.scan import scan
    from rulewheel_app.cli.enforce.check_sessions import by_project, usable_workspace
    from rulewheel_app.config.identity import repository_name
    from rulewheel_app.services.checking import record_check_run
    from rulewheel_app.services.checking.check_conduct import check_conduct
    from rulewheel_app.services.checking.resting_rules import allowed_rules, paused_rules
    from rulewheel_app.services.checking.withheld_fixes import withheld_fixes
    from rulewheel_app.services.personal.records import is_personal, record_by_level
    from rulewheel_app.services.spool.foreground import note_changes
    from rulewheel_app.services.sync.rules_in_force import checks_in_force

    staged = staged or message_file is not None
    if commits is not None and (diff or staged or fix or base is not None):
        raise WrongCallError("--commits goes with none of --diff, --staged, --base and --fix")
    if diff and staged:
        raise WrongCallError("give --diff or --staged, not both")
    if base == "":
        raise WrongCallError("--base is empty")
    folder, compared = Path.cwd(), bool(staged or diff or base)
    message = message_in(message_file, folder) if message_file else None
    if commits is not None:
        chosen, compared = targets.commit_targets(paths or (), folder, commits), True
    elif pre_commit := pre_commit and staged and not base:
        chosen, compared = targets.pre_commit_targets(paths or (), folder)
    elif compared:
        choose = targets.staged_targets if staged else targets.diff_targets
        chosen = choose(paths or (), folder, base)
    else:
        chosen = targets.path_targets(paths or (), folder)
    if pre_commit and staged and (base := os.environ.get("PRE_COMMIT_FROM_REF") or None):
        staged = False
    session = session_of(context)
    workspace, records = context.with_resource(usable_workspace(session))
    chosen, others = (chosen, {}) if compared else by_project(chosen, workspace)
    # The rules that run are the checkout's, so they are compared with those that it forked from.
    since = range_ends(commits)[0] if commits else base
    dropped = dropped_rules(chosen.repository, since, staged) if since else []
    kept = {rule.check.id: rule.check for rule in dropped if rule.enforced}
    checks = [c for c in checks_in_force(workspace, folder, pending, say) if c.id not in kept]
    withheld = withheld_fixes(workspace, folder, checks, unsafe_fixes)
    checks = [*checks, *kept.values()]
    if all(is_personal(check.id) for check in checks) and not (pending or others):
        if session.lacks_a_server:
            raise RulewheelError("nothing was checked, as the rules' store is not trusted")
        require_a_bundle(folder)
    allowed = allowed_rules(workspace, allow or (), checks)
    if fix and records:
        with suppress(OSError):  # the state may be read-only
            note_changes(workspace, folder)
    result = replace(
        scan(checks, chosen, fix=fix, withheld={*withheld, *kept}), dropped=tuple(dropped)
    )
    resting = paused_rules(workspace, folder, checks) | allowed
    comparison = Comparison(staged, base, commits, message) if compared else None
    named = () if pre_commit and commits is None else paths or ()
    result = check_conduct(result, chosen.repository, comparison, resting, named, folder)
    if result.fixed and records:
        with suppress(OSError):
            note_changes(workspace, folder, {finding.path for finding in result.fixed})
    form, repo = "json" if as_json else form, repository_name(folder)
    audience = Audience(shown_to) if shown_to else record_check_run.audience_here(form == "text")
    own = result
    for its in others.values():
        result = result.beside(_check_elsewhere(session, its, fix, unsafe_fixes, pending, audience))
    report: dict[str, Callable[[Scan], str]] = {
        "text": output_formats.text_report,
        "json": partial(output_formats.json_report, repo=repo),
        "sarif": sarif.sarif_report,
    }
    sys.stdout.write(report[form](result))
    for rule in dropped if form != "text" else ():
        say(output_formats.dropped_line(rule))
    reasons = Counter(withheld[f.check.id] for f in result.findings if f.check.id in withheld)
    for reason, count in reasons.items() if fix or form == "text" else ():
        say(f"The fixes of {counted(count, 'finding')} {reason}.")
    if stopped := [each.check.id for each in result.findings if each.blocks and each.cure]:
        say(_way_past(stopped, committed=bool(base or commits)))
    if not (result.files or result.conduct_rules):
        _explain_nothing(chosen, comparison)
    if (checks or compared) and records and not pending:
        try:
            record = partial(
                record_check_run.record_check, targets=chosen, repo=repo, audience=audience
            )
            evaluation_id = record_by_level(workspace, own, record)
            if compared and chosen.files and not commits:
                record_check_run.record_change(workspace, evaluation_id, repo, folder, base, staged)
            workspace.deployment.settle(workspace.project, topics=[Topic.VERDICTS])
        except (OutageError, OSError) as error:  # the findings alone decide the exit code
            is_queued = workspace.deployment.settings.kafka_servers
            lost = "The verdicts are not counted yet" if is_queued else "Nothing was recorded"
            say(f"{lost}: {error}")
    if result.blocks:
        raise typer.Exit(1)


def _check_elsewhere(
    here: Session, chosen: "Targets", fix: bool, unsafe: bool, pending: bool, audience: "Audience"
) -> "Scan":
    """Named files of another project, as a check from within it would find and record them."""
    from rulewheel_app.checking.scan import scan
    from rulewheel_app.cli.enforce.check_sessions import usable_workspace
    from rulewheel_app.config.identity import repository_name
    from rulewheel_app.services.checking.record_check_run import record_check
    from rulewheel_app.services.checking.withheld_fixes import withheld_fixes
    from rulewheel_app.services.personal.records import record_by_level
    from rulewheel_app.services.sync.rules_in_force import checks_in_force

    top = chosen.repository
    with (
        chdir(top),
        closing(Session(here.flags, "check")) as session,
        usable_workspace(session) as (workspace, records),
    ):
        checks = checks_in_force(workspace, top, pending, say)
        withheld = withheld_fixes(workspace, top, checks, unsafe)
        result = scan(checks, chosen, fix=fix, withheld=withheld)
        record = partial(record_check, targets=chosen, repo=repository_name(top), audience=audience)
        try:
            if records and not pending:
                record_by_level(workspace, result, record)
        except (OutageError, OSError) as error:
            say(f"Nothing was recorded for {top}: {error}")
        return result


def _way_past(rule_ids: list[str], committed: bool) -> str:
    ids = list(dict.fromkeys(each[:SHORT_ID] for each in rule_ids))
    lines = " and ".join(f"`Rulewheel-Allow: {each} REASON`" for each in ids)
    how = (
        f"putting {lines} in a commit's message"
        if committed
        else f"setting RULEWHEEL_ALLOW={shlex.quote(' '.join(ids))} for this one command"
    )
    return f"If the change is right, as a generator's output is, a person lets it past by {how}."


def _explain_nothing(chosen: "Targets", compared: "Comparison | None") -> None:
    """A person reads that no file was checked. CI reads only the exit code."""
    from rulewheel_app.checking.empty_runs import in_ci, why_no_change

    if compared:
        cause = why_no_change(chosen.repository, compared.base, compared.staged, compared.commits)
    else:
        cause = None if chosen.files or chosen.skipped else "there are no files here."
    # An empty commit that git is making has nothing to hide.
    if cause and in_ci() and "GIT_INDEX_FILE" not in os.environ:
        raise RulewheelError(f"nothing was checked: {cause}")
    if cause:
        say(f"Nothing was checked: {cause}")
