"""All of one project's state, within one transaction."""

from sqlalchemy import Connection

from rulewheel.events.envelope import Topic
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel_projections.sql.database import take_lock
from rulewheel_projections.sql.journal import Journal
from rulewheel_projections.sql.state.activity import Activities
from rulewheel_projections.sql.state.audit import Audit
from rulewheel_projections.sql.state.changes import EvaluatedChanges
from rulewheel_projections.sql.state.clusters import Clusters
from rulewheel_projections.sql.state.commands import Commands
from rulewheel_projections.sql.state.corrections import Corrections
from rulewheel_projections.sql.state.directives import Directives
from rulewheel_projections.sql.state.documents import Documents
from rulewheel_projections.sql.state.edits import Edits
from rulewheel_projections.sql.state.evaluations import Verdicts
from rulewheel_projections.sql.state.feed import Feed
from rulewheel_projections.sql.state.findings import Findings
from rulewheel_projections.sql.state.links import Links
from rulewheel_projections.sql.state.meta import MetaSteps
from rulewheel_projections.sql.state.patterns import Patterns
from rulewheel_projections.sql.state.proposals import Proposals
from rulewheel_projections.sql.state.pull_requests import PullRequests
from rulewheel_projections.sql.state.readings import Readings
from rulewheel_projections.sql.state.rules import Rules
from rulewheel_projections.sql.state.sightings import Deliveries
from rulewheel_projections.sql.state.steps import Jobs, Steps


class Project:
    def __init__(self, connection: Connection, name: str) -> None:
        self.connection = connection
        self.name = name
        self.journal = Journal(connection, name)
        self.steps = Steps(connection, name)
        self.corrections = Corrections(connection, name)
        self.edits = Edits(connection, name)
        self.readings = Readings(connection, name)
        self.directives = Directives(connection, name)
        self.clusters = Clusters(connection, name)
        self.proposals = Proposals(connection, name)
        self.rules = Rules(connection, name)
        self.links = Links(connection, name)
        self.commands = Commands(connection, name)
        self.verdicts = Verdicts(connection, name)
        self.findings = Findings(connection, name)
        self.deliveries = Deliveries(connection, name)
        self.changes = EvaluatedChanges(connection, name)
        self.pull_requests = PullRequests(connection, name)
        self.activity = Activities(connection, name)
        self.meta_steps = MetaSteps(connection, name)
        self.patterns = Patterns(connection, name)
        self.audit = Audit(connection, name)
        self.feed = Feed(connection, name)
        self.jobs = Jobs(connection, name)
        self.documents = Documents(connection, name)

    def hold_verdicts(self) -> None:
        """Make their writers wait for this transaction too."""
        take_lock(self.connection, f"verdicts {self.name}")

    def correction(self, correction_id: str) -> CorrectionCaptured:
        correction = self.journal.get(Topic.CORRECTIONS, correction_id).data
        assert isinstance(correction, CorrectionCaptured)
        return correction
