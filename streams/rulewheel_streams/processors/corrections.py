"""Analyze and cluster: a correction's edits are found and embedded, then placed."""

from collections.abc import Sequence

from rulewheel.decisions.join_cluster import decide_correction
from rulewheel.domain.edits import Embedding
from rulewheel.domain.vectors import pack
from rulewheel.errors import ModelUnavailableError
from rulewheel.events.envelope import Event
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.learning.splitting.edits import edits_of
from rulewheel_projections.sql.arrivals import new_among
from rulewheel_streams.context import Context


def process_corrections(
    context: Context, project: str, events: Sequence[Event[CorrectionCaptured]]
) -> int:
    with context.store.reading(project) as state:
        unseen = [e for e, new in zip(events, new_among(state.journal, events), strict=True) if new]
    # The slow part, outside the lock.
    analyzed = [edits_of(event.data, event.source) for event in unseen]
    vectors = _embed(context, sorted({context.gist(edit) for edits in analyzed for edit in edits}))
    added = 0
    with context.store.writing(project) as writer:
        rules = writer.rules.by_id()
        for event, bare in zip(new_among(writer.journal, unseen), analyzed, strict=True):
            if event and writer.append([event]):
                edits = [
                    e.model_copy(update={"embedding": vectors.get(context.gist(e))}) for e in bare
                ]
                near, thresholds = writer.clusters.near, context.thresholds
                decisions = decide_correction(event, edits, near, rules, thresholds)
                writer.decide(decisions, event.time, event)
                added += 1
    return added


def _embed(context: Context, texts: list[str]) -> dict[str, Embedding]:
    if context.embedder is None or not texts:
        return {}
    try:
        vectors = context.embedder.embed(texts)
    except ModelUnavailableError as error:
        context.notify(f"No embedding model ({error}). Clustering on structure and words alone.")
        return {}
    name = context.embedder.name
    return {text: pack(name, vector) for text, vector in zip(texts, vectors, strict=True)}
