"""Word: a model improves on built-in drafts, which are already there and stand if it fails."""

from rulewheel.decisions.model_suggestion import brief_for, decide_wording
from rulewheel.domain.model_ports import WordingModel
from rulewheel.errors import ModelUnavailableError, OutageError, cause_of
from rulewheel.events.decisions import WordingFailed
from rulewheel_streams.context import Context
from rulewheel_streams.processors.load_lessons import Lessons


def word_proposals(context: Context, project: str, lessons: Lessons) -> None:
    if context.writer is None:
        return
    with context.store.reading(project) as state:
        due = state.proposals.wording_due()
    for index, proposal_id in enumerate(due):
        try:
            _word(context, context.writer, project, proposal_id, lessons)
        except ModelUnavailableError as error:
            # The rest are given up too: each would wait out the same time limit.
            context.notify(f"The model gave no wording ({error}). The built-in drafts stand.")
            _give_up(context, project, due[index:], error)
            return
        except (OutageError, MemoryError):
            raise
        except Exception as error:  # noqa: BLE001 - or every later command would fail on it too
            context.notify(f"Proposal {proposal_id} could not be worded: {cause_of(error)}")
            _give_up(context, project, [proposal_id], error)


def _give_up(context: Context, project: str, ids: list[str], error: Exception) -> None:
    failures = [WordingFailed(proposal_id=id_, reason=cause_of(error)) for id_ in ids]
    with context.store.writing(project) as writer:
        writer.decide(failures, context.clock())


def _word(
    context: Context, model: WordingModel, project: str, proposal_id: str, lessons: Lessons
) -> None:
    with context.store.reading(project) as state:
        proposal = state.proposals.get(proposal_id)
        members = state.edits.behind([proposal_id])[proposal_id]
        if proposal is None or proposal.cluster_id is None or not members:
            return
        lesson = lessons.load(state, proposal.cluster_id, members).detached()
    suggestion = model.suggest(brief_for(proposal, lesson))
    decision = decide_wording(proposal, lesson, suggestion, model.name)
    with context.store.writing(project) as writer:
        if writer.proposals.get(proposal_id) == proposal:
            writer.decide([decision], context.clock())
