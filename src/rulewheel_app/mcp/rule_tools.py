"""The tools that ask about the rules. Their docstrings are what the model reads."""

from dataclasses import dataclass
from typing import Annotated

from mcp.server.mcpserver import Context
from pydantic import Field

from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.domain.corrections import Remark
from rulewheel.domain.rules import Example, RuleContent, Statement
from rulewheel.domain.search import Query
from rulewheel.domain.values import FilePath
from rulewheel.errors import WrongCallError
from rulewheel.events.verdicts import RulesDelivered
from rulewheel.learning.comparing.conflicts import conflict
from rulewheel.learning.splitting.spoken_edits import spoken_edit
from rulewheel_app.mcp.answers import BriefRule, BriefRules, Explanation, Opposition, Oppositions
from rulewheel_app.mcp.calls import Calls
from rulewheel_app.services.checking.record_verdicts import report
from rulewheel_app.services.rules.rulebook import Rulebook

Limit = Annotated[int, Field(ge=1, le=1000)]
RuleId = Annotated[str, Field(description="A rule's id, or a unique prefix of it.")]
Paths = Annotated[
    tuple[FilePath, ...], Field(description="Absolute, or from the repository's top.")
]


@dataclass(frozen=True)
class RuleTools:
    calls: Calls

    def get_rules_for_context(
        self, context: Context, file_paths: Paths = (), limit: Limit = 30
    ) -> BriefRules:
        """The rules to follow in these files, the most useful first. Ask before writing code."""
        with self.calls.answering(context) as call:
            rules = Rulebook(call.workspace, call.top).about(
                [call.path_of(path) for path in file_paths]
            )
            if ids := tuple(rule.id for rule in rules[:limit] if rule.level != "personal"):
                sent = RulesDelivered(
                    conversation=call.conversation, rule_ids=ids, agent=call.agent
                )
                report(call.workspace, [sent])
                self.calls.transport.wake(call.workspace.project)
            return BriefRules(rules=tuple(map(BriefRule.of, rules[:limit])), total=len(rules))

    def search_rules(
        self, context: Context, query: Annotated[str, Field(max_length=1000)], limit: Limit = 10
    ) -> BriefRules:
        """Find rules by a few keywords, all of which must occur in the rule or its examples."""
        with self.calls.answering(context) as call:
            rules = Rulebook(call.workspace, call.top).search(Query(query, limit=1000))
            return BriefRules(rules=tuple(map(BriefRule.of, rules[:limit])), total=len(rules))

    def explain_rule(self, context: Context, rule_id: RuleId) -> Explanation:
        """A rule in full: why it exists, its examples, its check, and its links to others."""
        with self.calls.answering(context) as call:
            rule = (book := Rulebook(call.workspace, call.top)).named(rule_id)
            facts = {"maturity_level": rule.maturity, "corrections": rule.evidence}
            return Explanation.model_validate(dict(rule) | facts | book.record_of(rule))

    def find_conflicts(
        self, context: Context, rule_id: RuleId | None = None, statement: Statement | None = None
    ) -> Oppositions:
        """The rules that cannot be followed along with this rule, or with this statement.

        With neither, every pair of rules that conflict.
        """
        with self.calls.answering(context) as call:
            if rule_id and statement:
                raise WrongCallError("give rule_id or statement, not both")
            book, brief = Rulebook(call.workspace, call.top), BriefRule.of
            if statement:
                said = _as_a_rule(statement)
                found = [
                    Opposition(rule=brief(rule), other=None, reason=clash.mutual)
                    for rule in book.rules.values()
                    if (clash := conflict(said, rule))
                ]
            else:
                found = [
                    Opposition(rule=brief(one), other=brief(other), reason=reason)
                    for one, other, reason in book.conflicts(
                        book.named(rule_id) if rule_id else None
                    )
                ]
            return Oppositions(conflicts=tuple(found))


def _as_a_rule(statement: str) -> RuleContent:
    edit = spoken_edit(Remark(text=statement))
    pair = (Example(wrong=edit.wrong, right=edit.right),) if edit.wrong and edit.right else ()
    return RuleContent(statement=statement, examples=pair, check=Guidance())
