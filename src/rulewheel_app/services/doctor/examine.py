"""Every check, in the order in which one fault would cause the next."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from rulewheel.errors import RulewheelError
from rulewheel_app.config.identity import project_of
from rulewheel_app.config.settings import load_trusted_settings
from rulewheel_app.installing.changes import Installer
from rulewheel_app.installing.receipts import Receipts
from rulewheel_app.repo.committed_project import carrier_of, top_of
from rulewheel_app.services.admin.set_up_repository import top_to_set_up
from rulewheel_app.services.admin.trust import distrusted
from rulewheel_app.services.doctor.agents import check_agents, check_user_hooks
from rulewheel_app.services.doctor.committed_secrets import check_secrets
from rulewheel_app.services.doctor.diagnosis import Diagnosis
from rulewheel_app.services.doctor.spool import check_hook_errors, check_spool
from rulewheel_app.services.doctor.stores import check_stores
from rulewheel_app.services.spool.hook_health import health


def examine(folder: Path, flags: Mapping[str, object]) -> Iterator[Diagnosis]:
    yield from (for_user := list(check_user_hooks()))
    if for_user and top_of(folder) is None and not flags.get("project"):
        return
    try:
        settings = load_trusted_settings(folder, flags)[0]
        top, project = top_to_set_up(folder, settings), project_of(settings, folder)
    except (RulewheelError, OSError) as error:
        yield Diagnosis.failure("settings", error)
        return
    if untrusted := distrusted(top):
        detail = f"Nothing is drained, as rulewheel.yaml's {', '.join(untrusted)} is not trusted"
        yield Diagnosis("settings", "problem", detail, "Read it, and run `rulewheel trust`.")
    else:
        yield Diagnosis("settings", "ok", f"The project is {project}")
    try:
        state = health(settings.home, top)
    except OSError as error:
        yield Diagnosis.failure("spool", f"The hook's files cannot be read: {error}")
    else:
        yield from check_agents(Installer(top, Receipts(settings.home, top), dry_run=True), state)
        yield check_hook_errors(state)
        yield from check_spool(state)
    yield from check_secrets(top)
    if not untrusted:  # else it would call on a stranger's servers
        needs_no_bundle = for_user and carrier_of(top) is None  # personal rules may be all it has
        stores = check_stores(settings, top, project)
        yield from (one for one in stores if not (needs_no_bundle and one.check == "bundle"))
