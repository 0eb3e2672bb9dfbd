"""The tables. A change here needs a migration."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    exists,
    select,
    text,
)

from rulewheel.domain.channels import INSTRUCTIONS_SOURCE

REVISION = "0010"
metadata = MetaData()

# Only INTEGER counts by itself on SQLite. Postgres must sort ids as SQLite does.
Serial = BigInteger().with_variant(Integer(), "sqlite")
Key = Text().with_variant(Text(collation="C"), "postgresql")


class Instant(TypeDecorator[datetime]):
    """SQLite keeps no zone, so all times are stored in UTC."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


def _key(name: str) -> Column[str]:
    return Column(name, Key, primary_key=True)


def _needed(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


# Only a step has a `sequence`, and the time at which it was recorded. `event_id` is the event's
# key, and `seal` shows whether anything but Rulewheel has changed the row. A row that is
# `packed` has an empty `body`.
_IS_STEP = text("sequence IS NOT NULL")
journal = Table(
    "journal",
    metadata,
    Column("position", Serial, primary_key=True),
    _needed("project", Key),
    _needed("topic", Key),
    _needed("event_id", Key),
    _needed("body", Text),
    Column("sequence", BigInteger),
    Column("recorded_at", Instant),
    Column("seal", Key),
    Column("packed", LargeBinary),
    Index("journal_event", "project", "topic", "event_id", unique=True),
    Index("journal_order", "project", "position"),
    # On Postgres too it holds only steps. To say so here would load that dialect for every command.
    Index("journal_steps", "project", "sequence", sqlite_where=_IS_STEP),
)

# The embedded log. Only an exact repeat has the same `fingerprint`.
inbox = Table(
    "inbox",
    metadata,
    Column("position", Serial, primary_key=True),
    _needed("topic", Key),
    _needed("project", Key),
    _needed("event_id", Key),
    _needed("body", LargeBinary),
    Column("fingerprint", Key),
    Index("inbox_event", "project", "topic", "event_id", "fingerprint", unique=True),
    Index("inbox_order", "topic", "position"),
    sqlite_autoincrement=True,
)

# What has been committed here, and has yet to reach Kafka. A row with an `event_id` is a copy for a
# restore, and `topic` is its event's own. One with no `record` stands for the journal's row.
outbox = Table(
    "outbox",
    metadata,
    Column("position", Serial, primary_key=True),
    _needed("topic", Key),
    _needed("project", Key),
    Column("event_id", Key),
    Column("record", Text),
    _needed("recorded_at", Instant),
)

# The topics that hold something which must go, and from when that is due.
purges = Table(
    "purges",
    metadata,
    Column("position", Serial, primary_key=True),
    _needed("topic", Key),
    _needed("due_at", Instant),
    _needed("begun", Boolean),
)

# How far each reader has come in each partition.
offsets = Table(
    "offsets",
    metadata,
    _key("reader"),
    _key("topic"),
    Column("partition", Integer, primary_key=True),
    _needed("next_offset", BigInteger),
)

# The last step of each project that each follower has dealt with.
followers = Table(
    "followers", metadata, _key("name"), _key("project"), _needed("sequence", BigInteger)
)

# Who may use the HTTP API. `projects` is a JSON list.
tokens = Table(
    "tokens",
    metadata,
    _key("name"),
    _needed("secret_hash", Key),
    _needed("role", Key),
    _needed("projects", Text),
    _needed("created_at", Instant),
    Column("revoked_at", Instant),
    Column("expires_at", Instant),
    Index("tokens_by_hash", "secret_hash", unique=True),
)

dead_letters = Table(
    "dead_letters",
    metadata,
    _key("id"),
    _needed("set_aside_at", Instant),
    Column("project", Key),
    _needed("body", Text),
    Column("sent_as", Key),
    Index("dead_letters_by_sending", "sent_as"),
)

# The letters that a person has dealt with, which a replay must not bring back.
discarded_letters = Table("discarded_letters", metadata, _key("id"))

# Conveniences that no event records: who has seen what, and how far an import has come.
bookmarks = Table(
    "bookmarks", metadata, _key("project"), _key("shelf"), _key("key"), _needed("value", Text)
)

# What follows is folded from the journal. A rebuild empties and fills each of these.
STATE: list[Table] = []


def _state(name: str, *parts: Column[Any] | Index) -> Table:
    """Its key starts with the project."""
    STATE.append(Table(name, metadata, _key("project"), *parts))
    return STATE[-1]


projects = _state("projects", _needed("sequence", BigInteger))

corrections = _state(
    "corrections",
    _key("id"),
    _needed("occurred_at", Instant),
    _needed("content_hash", Key),
    _needed("occasion", Key),
    Column("window_days", Integer),
    Column("repo", Key),
    Column("author", Key),
    Column("path", Key),
    _needed("source", Key),
    Column("conversation", Key),
    Column("signals", Text),
    Column("correction_type", Key),
    Column("analysis_type", Key),
    Column("matched_rule_ids", Text),
    Column("agent", Key),
    Column("model", Key),
    Column("team", Key),
    Index("corrections_by_time", "project", "occurred_at"),
)

edits = _state(
    "edits",
    _key("id"),
    _needed("correction_id", Key),
    _needed("sequence", BigInteger),
    _needed("cluster_id", Key),
    _needed("family", Key),
    _needed("signature", Key),
    Column("path", Key),
    Column("rule_id", Key),
    Column("proposal_id", Key),
    _needed("settled", Boolean),
    _needed("body", Text),
    Index("edits_by_cluster", "project", "cluster_id"),
    Index("edits_by_proposal", "project", "proposal_id"),
    Index("edits_by_correction", "project", "correction_id"),
    Index("edits_by_rule", "project", "rule_id"),
    Index("edits_by_family", "project", "family", "sequence"),
)

# The spoken corrections that a reader has read. A `spare` one taught nothing.
readings = _state("readings", _key("id"), _needed("spare", Boolean))
directives = _state("directives", _key("id"), _needed("path", Key), Column("gone_at", Instant))

clusters = _state(
    "clusters",
    _key("id"),
    _needed("family", Key),
    _needed("size", Integer),
    _needed("version", BigInteger),
    _needed("draft_due", Boolean),
    _needed("body", Text),
    Index("clusters_due", "project", "draft_due", "size"),
    Index("clusters_by_family", "project", "family", "draft_due"),
)

cluster_keys = _state(
    "cluster_keys",
    _key("cluster_id"),
    _key("key"),
    _needed("size", Integer),
    _needed("sequence", BigInteger),
    Index("cluster_keys_ranked", "project", "key", "size", "sequence", "cluster_id"),
)

proposals = _state(
    "proposals",
    _key("id"),
    _needed("status", Key),
    Column("cluster_id", Key),
    Column("rule_id", Key),
    _needed("evidence_count", Integer),
    _needed("wording_due", Boolean),
    _needed("body", Text),
    Index("proposals_by_rule", "project", "rule_id"),
    Index("proposals_by_status", "project", "status", "evidence_count"),
)

rules = _state(
    "rules",
    _key("id"),
    _needed("approved_at", Instant),
    _needed("trial_since", Instant),
    _needed("retired", Boolean),
    _needed("body", Text),
    Column("sequence", BigInteger),
)

# From one rule to another. `actor` is null for a link that was detected.
links = _state(
    "links",
    _key("rule_id"),
    _key("relation"),
    _key("target_id"),
    Column("actor", Key),
    Column("reason", Text),
    Index("links_by_target", "project", "target_id"),
)

commands = _state(
    "commands",
    _key("id"),
    _needed("sequence", BigInteger),
    Column("waits_for", Key),
    Column("refusal", Text),
    Index("commands_waiting", "project", "waits_for"),
)

# An outcome is the rules that ran in an evaluation, each with its result.
outcomes = _state("outcomes", _key("id"), _needed("body", Text))
evaluations = _state("evaluations", _key("id"), _key("outcome_id"), _needed("first_seen", Instant))

evaluation_days = _state(
    "evaluation_days",
    _key("rule_id"),
    Column("day", Date, primary_key=True),
    *(_needed(name, BigInteger) for name in ("evaluations", "passed", "advised", "blocked")),
    _needed("last_seen", Instant),
)

findings = _state(
    "findings",
    _key("rule_id"),
    _key("id"),
    _needed("first_seen", Instant),
    Column("repo", Key),
    _needed("path", Key),
    _needed("line", Integer),
    Column("conversation", Key),
    Column("agent", Key),
    Column("model", Key),
)

# What each finding flagged, by where it is: a check looks here for those to judge.
snippets = _state(
    "snippets",
    _key("repo"),
    _key("path"),
    _key("rule_id"),
    _key("id"),
    _needed("first_seen", Instant),
    _needed("body", Text),
)

# All that was seen of each finding. `correct` is null for what judges nothing.
observations = _state(
    "observations",
    _key("rule_id"),
    _key("finding_id"),
    _key("id"),
    _needed("basis", Key),
    Column("correct", Boolean),
    _needed("first_seen", Instant),
    Column("actor", Key),
    Column("reason", Text),
    Column("by_person", Boolean),
)

# `id` is the conversation.
deliveries = _state(
    "deliveries",
    _key("rule_id"),
    _key("id"),
    _needed("first_seen", Instant),
    Index("deliveries_by_conversation", "project", "id"),
)

changes = _state(
    "changes",
    _key("id"),
    _needed("evaluation_id", Key),
    Column("repo", Key),
    Column("commit_id", Key),
    Column("pr_number", Integer),
    _needed("seen_at", Instant),
    Index("changes_by_time", "project", "seen_at"),
    Index("changes_by_commit", "project", "commit_id"),
    Index("changes_by_pull_request", "project", "pr_number"),
)

# Merges that the webhook reported. `waiting` falls from 1 to 0 once one has been read.
pull_requests = _state(
    "pull_requests",
    _key("id"),
    _needed("repository", Key),
    _needed("number", Integer),
    _needed("waiting", Integer),
    Index("pull_requests_waiting", "waiting"),
)

activity = _state(
    "activity",
    _key("id"),
    _needed("type", Key),
    _needed("occurred_at", Instant),
    _needed("body", Text),
    Index("activity_by_time", "project", "type", "occurred_at"),
)

meta_steps = _state(
    "meta_steps",
    Column("sequence", BigInteger, primary_key=True),
    _needed("ran_at", Instant),
    _needed("body", Text),
)

# Who decided what. `actor` is null for a job.
audit = _state(
    "audit",
    _key("id"),
    _needed("sequence", BigInteger),
    _needed("at", Instant),
    Column("actor", Key),
    _needed("action", Key),
    Column("rule_id", Key),
    Column("proposal_id", Key),
    Column("detail", Text),
    Column("reason", Text),
    Index("audit_order", "project", "sequence"),
    Index("audit_by_rule", "project", "rule_id"),
)

# The public changes of each step. `subject` is the id of a proposal or a rule.
feed = _state(
    "feed",
    Column("sequence", BigInteger, primary_key=True),
    Column("number", Integer, primary_key=True),
    _needed("subject", Key),
    _needed("body", Text),
    Index("feed_by_subject", "project", "subject", "sequence"),
)

jobs = _state("jobs", _key("job"), _needed("ran_at", Instant), _needed("sequence", BigInteger))

# Every rule, proposal and correction, as search sees it, with the step that last changed it.
# One that is gone keeps its row, so that followers learn of that too.
# On SQLite, triggers keep an FTS5 index of it by `number`.
documents = Table(
    "documents",
    metadata,
    Column("number", Serial, primary_key=True),
    _needed("project", Key),
    _needed("kind", Key),
    _needed("id", Key),
    _needed("title", Text),
    _needed("text", Text),
    _needed("status", Key),
    Column("severity", Key),
    Column("language", Key),
    Column("repo", Key),
    _needed("sequence", BigInteger),
    _needed("gone", Boolean),
    Index("documents_by_id", "project", "kind", "id", unique=True),
    Index("documents_by_step", "project", "sequence"),
)
STATE.append(documents)

# What joins an edit to its correction, and to the proposal that rests on it.
# Words that only wait for a reader are not yet known to correct anything.
_unread = edits.alias("unread")
_IS_KNOWN = ~(
    select(_unread.c.id)
    .where(_unread.c.project == corrections.c.project, _unread.c.correction_id == corrections.c.id)
    .where(_unread.c.family == "unread")
    .correlate(corrections)
    .exists()
)
ITS_CORRECTION = (corrections.c.project == edits.c.project) & (
    corrections.c.id == edits.c.correction_id
)
ITS_PROPOSAL = (proposals.c.project == edits.c.project) & (proposals.c.id == edits.c.proposal_id)
# A directive is evidence only while its file holds it, unless a person has decided on it.
STILL_EVIDENCE = edits.c.settled | ~(
    exists()
    .where(directives.c.project == edits.c.project, directives.c.id == edits.c.correction_id)
    .where(directives.c.gone_at.is_not(None))
    .correlate(edits)
)
IS_A_MISTAKE = corrections.c.source != INSTRUCTIONS_SOURCE
COUNTS_IN_REPORTS = IS_A_MISTAKE & _IS_KNOWN
