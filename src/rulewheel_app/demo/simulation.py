"""Made-up months of work, through the same services as the API, on a clock that is turned."""

from contextlib import closing
from datetime import datetime, timedelta

from rulewheel.events.verdicts import FindingsObserved, Report, SpendRecorded, TaskFinished
from rulewheel_app.checking.excerpts import Excerpt
from rulewheel_app.checking.sent_work import SentWork
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.services.checking.evaluate import FlaggedPlace, evaluate
from rulewheel_app.services.checking.infer_judgements import observation
from rulewheel_app.services.checking.record_verdicts import report
from rulewheel_app.services.workspace import Workspace

_TASKS_A_DAY = 2
_DAYS_BETWEEN_MISTAKES = 2
_FILE = "from datetime import UTC, datetime\n\n\ndef close(order):\n    order.closed_at = {}\n"


def simulate(settings: Settings, start: datetime, days: range, mistakes: bool) -> None:
    """With `mistakes`, an agent makes one now and then, is told, and mends all but the last.

    A person keeps what it mended.
    """
    now = start
    with closing(Deployment(settings, lambda _: None, lambda: now)) as deployment:
        workspace = Workspace(deployment, settings.project or "demo", "demo")
        for day in days:
            now = start + timedelta(days=day)
            work: list[Report] = [
                SpendRecorded(amount=9 + day % 3, budget=10, conversation=str(day))
            ]
            work += [
                TaskFinished(outcome="succeeded", task=f"{day}.{n}") for n in range(_TASKS_A_DAY)
            ]
            report(workspace, work)
            if mistakes and (days[-1] - day) % _DAYS_BETWEEN_MISTAKES == 0:
                found: list[FlaggedPlace] = []
                for call in ("datetime.utcnow()", "datetime.now(UTC)")[: 1 + (day < days[-1])]:
                    file = Excerpt(f"billing/orders_{day}.py", _FILE.format(call))
                    result = evaluate(
                        workspace, SentWork([file]), "billing", "demo", conversation=str(day)
                    )
                    found += [*result.warnings, *result.violations]
                    deployment.settle(workspace.project)
                if day < days[-1]:
                    kept = tuple(observation(each.rule_id, each.id, "kept") for each in found)
                    report(workspace, [FindingsObserved(observations=kept)])
        deployment.settle(workspace.project)
