"""The embedded runner: the command that wrote an event also processes what is waiting."""

from rulewheel.events.envelope import Topic
from rulewheel_projections.sql.inbox import Inbox
from rulewheel_streams.context import Context, Progress
from rulewheel_streams.jobs.due_jobs import run_due_jobs
from rulewheel_streams.jobs.sweep import sweep_if_due
from rulewheel_streams.runners.intake import process


class InProcessRunner:
    """Several may run at once, and any may be killed: a record leaves the inbox last of all."""

    def __init__(self, context: Context, inbox: Inbox, batch_size: int) -> None:
        self._context = context
        self._inbox = inbox
        self._batch_size = batch_size

    def drain(self, project: str, progress: Progress = lambda *_: None, reads: bool = True) -> None:
        """With `reads`, the project's model is given some of its tasks."""
        # Commands go first, while each proposal is still as its reviewer saw it.
        self._consume(Topic.APPROVALS, 0, progress)
        backlog = self._inbox.backlog()
        projects = sorted({project, *backlog})
        for name in projects:  # it fell due before the waiting corrections came
            sweep_if_due(self._context, name)
        self._consume(Topic.CORRECTIONS, sum(backlog.values()), progress)
        self._consume(Topic.VERDICTS, 0, progress)
        for name in projects:
            self._draft(name, progress)
            if reads and self._context.reader:
                from rulewheel_streams.reading.read_with_model import read_with_model

                read_with_model(self._context, name)
                self._draft(name, progress)
            run_due_jobs(self._context, name)

    def _consume(self, topic: Topic, total: int, progress: Progress) -> None:
        done = 0
        while records := self._inbox.peek(topic, self._batch_size):
            process(self._context, records, admitted=True)
            self._inbox.acknowledge(records)
            done += len(records)
            if total:
                progress("Clustering", done, max(total, done))

    def _draft(self, project: str, progress: Progress) -> None:
        with self._context.store.reading(project) as state:
            if not state.clusters.due(self._context.thresholds.min_corrections):
                return
        # Imported late: most commands leave nothing to draft, and learning is slow to load.
        from rulewheel_streams.processors.draft import draft, due_clusters
        from rulewheel_streams.processors.load_lessons import Lessons

        lessons = Lessons(self._context.try_out)
        while due := due_clusters(self._context, project):
            for done, cluster_id in enumerate(due, 1):
                draft(self._context, project, cluster_id, lessons)
                progress("Drafting", done, len(due))
