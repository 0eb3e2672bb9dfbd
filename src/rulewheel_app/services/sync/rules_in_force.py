"""The rules that hold in a folder: the journal's, and the committed ones."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from rulewheel.batches import batches
from rulewheel.checks.findings import ActiveCheck
from rulewheel.domain.clusters import Member
from rulewheel.domain.corrections import Remark
from rulewheel.domain.proposals import AnalysisType, Status
from rulewheel.domain.rules import Rule, RuleContent
from rulewheel.domain.search import Kind
from rulewheel.errors import RulewheelError
from rulewheel.publication.public_rule import public
from rulewheel_app.config.destination_settings import PREVIEW_CHARS, CustomDestination
from rulewheel_app.config.hook_home import hook_home
from rulewheel_app.destinations.bundle import (
    Bundle,
    BundledPrompt,
    BundledRule,
    merged,
    most_useful_first,
)
from rulewheel_app.destinations.bundle_file import read_bundle
from rulewheel_app.destinations.levels import PlacedRule, pack_rules, personal_rules, placed_rules
from rulewheel_app.destinations.routes import public_prompt
from rulewheel_app.local.place import Place
from rulewheel_app.local.rule_files import RuleFiles
from rulewheel_app.repo.checkout import BUNDLE_FILE, PROJECT_FILE
from rulewheel_app.repo.committed_project import carrier_of, project_in
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.state.project import Project

_IDS_AT_ONCE = 500
_OF_THE_RULE = BundledRule.model_fields.keys() - RuleContent.model_fields
_OF_THE_RULE -= {"evidence", "prompt", "position"}


def own_bundle(workspace: Workspace) -> Bundle:
    with workspace.reading() as state:
        return bundle_of(state, workspace.deployment.settings.destinations)


def bundle_of(state: Project, customs: Sequence[CustomDestination] = ()) -> Bundle:
    """What this journal alone knows, as far as it may be made public."""
    approved = state.proposals.having(Status.APPROVED)
    evidence: Counter[str | None] = Counter()
    for proposal in approved:
        evidence[proposal.rule_id] += proposal.evidence_count
    spoken = [
        proposal.id
        for proposal in approved
        if proposal.cluster_id and not any(e.path for e in proposal.draft.content.examples)
    ]
    prompts = {}
    for some in batches(spoken, _IDS_AT_ONCE):
        for id_, members in state.edits.behind(some).items():
            prompts[id_] = prompt_behind(state, members)
    bundle = _bundle(state, evidence, prompts)
    shown = (
        rule.model_copy(update={"prompt": public_prompt(rule, rule.prompt, customs)})
        if rule.prompt
        else rule
        for rule in bundle.rules
    )
    return bundle.model_copy(update={"rules": tuple(shown)})


def prompt_behind(state: Project, members: Sequence[Member]) -> BundledPrompt | None:
    """The first correction, if it was said."""
    if not members or members[0].path:
        return None
    correction = state.correction(members[0].correction_id)
    if not isinstance(correction.content, Remark):
        return None
    preview = " ".join(correction.content.text.split())[:PREVIEW_CHARS]
    return BundledPrompt(preview=preview, score=correction.score, signals=correction.signals)


def checks_in_force(
    workspace: Workspace, folder: Path, pending: bool, notify: Callable[[str], None]
) -> list[ActiveCheck]:
    """A gate must not pass because this machine lacks the rules."""
    top, named = carrier_of(folder), workspace.deployment.settings.project
    committed = read_bundle(top) if top else None
    carried = top is not None and project_in(top) == workspace.project
    if committed and committed.project != workspace.project:
        if carried or not named:
            raise RulewheelError(
                f"{BUNDLE_FILE} is of project {committed.project}, "
                f"but {PROJECT_FILE} does not name it"
            )
        notify(f"The committed rules are left out: they are of project {committed.project}.")
        committed = None
    with workspace.reading() as state:
        own = merged(_bundle(state, {}, {}), committed).rules
        rules = [r for r in all_levels(workspace, top, own) if r.in_force or r.conflict]
        checks = [rule.active for rule in rules if rule.in_force and rule.level != "personal"]
        checks += [
            ActiveCheck(None, one.id, c.statement, c.severity, c.scope, c.check, True, False)
            for one in (state.proposals.having(Status.PENDING) if pending else ())
            if one.draft.analysis_type is not AnalysisType.RETIRE_RULE
            for c in [public(one.draft.content)]
        ]
    if carried and committed is None:
        missing = f"{BUNDLE_FILE} is missing. Restore it from git, or run `rulewheel sync`."
        if not checks:
            raise RulewheelError(f"project {workspace.project} is unknown here, and {missing}")
        notify(missing)
    if not checks:
        if named and committed is None:
            require_known(workspace)
        notify(f"Project {workspace.project} has no rules yet.")
    for conflict in filter(None, (rule.conflict for rule in rules)):
        notify(conflict)
    return checks + [rule.active for rule in rules if rule.in_force and rule.level == "personal"]


def all_levels(
    workspace: Workspace, folder: Path | None, own: Sequence[BundledRule]
) -> list[PlacedRule]:
    """`own` are the project's rules."""
    packs, personal = other_levels(workspace, folder)
    return placed_rules(own, packs, personal, may_outrank(workspace, personal))


def may_outrank(workspace: Workspace, personal: Sequence[object]) -> bool:
    """Whether the repository is trusted to lift what the person's own rules forbid."""
    if not (personal and workspace.has_personal_rules and (folder := workspace.folder)):
        return True
    home = hook_home(workspace.deployment.settings.home, folder)
    return RuleFiles(Place.around(str(folder), home)).is_trusted()


def other_levels(
    workspace: Workspace, folder: Path | None
) -> tuple[list[PlacedRule], tuple[BundledRule, ...]]:
    """The rules of the project's packs, and the person's."""
    top = carrier_of(folder) if folder else None
    packs = pack_rules(top) if top and project_in(top) in (None, workspace.project) else []
    if not workspace.has_personal_rules:
        return packs, ()
    home = hook_home(workspace.deployment.settings.home, workspace.folder or Path.cwd())
    return packs, personal_rules(home)


def active_checks(state: Project) -> list[ActiveCheck]:
    return [rule.active for rule in merged(_bundle(state, {}, {}), mirrors_of(state)).rules]


def mirrors_of(state: Project) -> Bundle:
    """The committed rules as they were last taken in, for a caller that has no files."""
    rules = (bundled(rule) for rule in state.rules.by_id().values() if rule.mirrored)
    return Bundle(project=state.name, position=0, rules=tuple(rules))


def require_known(workspace: Workspace) -> None:
    """Its rules may be elsewhere, and going on without them would let every one through."""
    if not workspace.is_known():
        raise RulewheelError(
            f"project {workspace.project} is unknown here, and no rules of it are committed. "
            "`rulewheel import journal FILE` brings them in."
        )


def _bundle(
    state: Project, evidence: Mapping[str | None, int], prompts: Mapping[str, BundledPrompt | None]
) -> Bundle:
    rules = [(rule, step) for rule, step in state.rules.with_steps() if not rule.mirrored]
    return Bundle(
        project=state.name,
        position=state.documents.last_change(Kind.RULE),
        rules=most_useful_first(
            public(bundled(rule, evidence.get(rule.id, 0), prompts.get(rule.proposal_id), step))
            for rule, step in rules
            if not rule.retired_at
        ),
        retired=dict(sorted((rule.id, rule.restores + 1) for rule, _ in rules if rule.retired_at)),
    )


def bundled(
    rule: Rule, evidence: int = 0, prompt: BundledPrompt | None = None, position: int = 0
) -> BundledRule:
    more = {"evidence": evidence, "prompt": prompt, "position": position}
    own = {name: getattr(rule, name) for name in _OF_THE_RULE}
    return BundledRule(**vars(rule.content) | own | more)
