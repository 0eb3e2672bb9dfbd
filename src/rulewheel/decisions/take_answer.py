"""What an answer on words does: its lessons take the place of what the plain reader made."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

from rulewheel.decisions.coverage import is_same_lesson
from rulewheel.domain.clusters import Cluster
from rulewheel.domain.corrections import Correction, Directive, Remark
from rulewheel.domain.edits import Edit
from rulewheel.domain.lessons import Taught
from rulewheel.domain.rules import Rule, RuleContent
from rulewheel.errors import BadInputError
from rulewheel.events.answers import AnswerOnWords
from rulewheel.events.decisions import CorrectionsRead, EditClustered
from rulewheel.ids import content_id
from rulewheel.learning.reading.answers import is_quoted_from
from rulewheel.learning.splitting.lesson_edits import lesson_edit
from rulewheel.learning.validity import as_proposed


@dataclass(frozen=True)
class Noted:
    """A cluster of lessons, and what it teaches."""

    cluster: Cluster
    content: RuleContent
    correction_ids: frozenset[str]


def decide_reading(
    answer: AnswerOnWords, unread: Mapping[str, Correction], is_spare: Callable[[str], bool]
) -> CorrectionsRead:
    """Any producer may send an answer, so it is verified again. Raises BadInputError.

    `is_spare` says that no person has decided anything on that correction's evidence.
    """
    if set(answer.read) - unread.keys():
        raise BadInputError("some of its evidence was read, reviewed or forgotten meanwhile")
    for lesson in answer.lessons:
        if lesson.revises or not lesson.same_as:
            as_proposed(lesson.content)
        for cited in lesson.evidence:
            said = unread[cited.correction_id].content if cited.correction_id in unread else None
            if not (
                isinstance(said, Remark | Directive) and is_quoted_from(said.text, cited.quote)
            ):
                raise BadInputError("a quotation is not in the evidence")
    teaching = {cited.correction_id for lesson in answer.lessons for cited in lesson.evidence}
    # Only the detector took these for corrections. What a person recorded as one stays.
    spare = [
        id_
        for id_ in answer.read
        if id_ not in teaching and unread[id_].score is not None and is_spare(id_)
    ]
    return CorrectionsRead(
        correction_ids=answer.read, replaced_ids=(*sorted(teaching), *spare), spare_ids=tuple(spare)
    )


def place_lessons(
    answer: AnswerOnWords,
    rules: Mapping[str, Rule],
    noted: Mapping[str, Noted],
    outright: Collection[str],
) -> Iterator[EditClustered]:
    """`noted` are the clusters that are left once the plainer edits have gone.

    What a person has said `outright` to be a rule lasts, whatever the reader thinks.
    """
    known = {id_: one.content for id_, one in noted.items() if one.cluster.rule_id not in rules}
    features = {id_: one.cluster.centroid.features for id_, one in noted.items()}
    of_rule = {one.cluster.rule_id: id_ for id_, one in noted.items()}
    for number, lesson in enumerate(answer.lessons):
        rule_id = _same(lesson, {id_: rule.content for id_, rule in rules.items()})
        if rule_id:
            cluster_id = of_rule.get(rule_id) or content_id("lessons on", rule_id)
        else:
            new_id = content_id("lesson", lesson.evidence[0].correction_id, number)
            cluster_id = _same(lesson, known) or new_id
            known.setdefault(cluster_id, lesson.content)
        # Saying only that it recurred would lose the check.
        revises = lesson.revises or (
            rule_id is not None and _gives_a_check(lesson.content, rules[rule_id].content)
        )
        for correction_id, quote in {c.correction_id: c.quote for c in lesson.evidence}.items():
            lasting = lesson.lasting or correction_id in outright
            edit = lesson_edit(quote, lesson.content, lasting, answer.reader)
            own = features.setdefault(cluster_id, edit.features)
            yield EditClustered(
                edit_id=content_id("edit", correction_id, "lesson", number),
                correction_id=correction_id,
                cluster_id=cluster_id,
                edit=_joining(edit, own, revises * (rules[rule_id].revision if rule_id else 1)),
                rule_id=rule_id,
            )


def _same(lesson: Taught, among: Mapping[str, RuleContent]) -> str | None:
    if lesson.same_as in among:
        return lesson.same_as
    tests = is_same_lesson, _gives_a_check
    return next(
        (i for test in tests for i, one in among.items() if test(lesson.content, one)), None
    )


def _gives_a_check(lesson: RuleContent, guidance: RuleContent) -> bool:
    return (
        lesson.check.runs
        and not guidance.check.runs
        and lesson.scope == guidance.scope
        and is_same_lesson(guidance, lesson)
    )


def _joining(edit: Edit, features: Mapping[str, float], revises: int) -> Edit:
    return edit.model_copy(update={"features": dict.fromkeys(features, 1.0), "revises": revises})
