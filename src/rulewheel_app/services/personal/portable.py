"""A rule as it may leave its repository."""

import re
from pathlib import PurePosixPath

from rulewheel.domain.proposals import Origin, Proposal
from rulewheel.domain.rules import RuleContent
from rulewheel.learning.comparing.scope_overlap import included
from rulewheel.publication.offer import offered
from rulewheel.publication.public_rule import public

_EXTENSION = re.compile(r"\*(\.\w+)$")


def portable(content: RuleContent) -> RuleContent:
    """Its public form, without the names of the files that it came from."""
    content = public(RuleContent(**{n: getattr(content, n) for n in RuleContent.model_fields}))
    examples = tuple(
        one.model_copy(update={"path": one.path and f"example{PurePosixPath(one.path).suffix}"})
        for one in content.examples
    )
    return content.model_copy(update={"examples": examples, "written_in": ()})


def as_personal(proposal: Proposal) -> RuleContent:
    """A learned scope names this repository's folders. One that a person chose stays."""
    content = portable(offered(proposal).draft.content)
    is_chosen = proposal.origin is Origin.PERSON or "scope" in proposal.edited_fields
    if is_chosen or not any(one.path for one in content.examples):
        return content
    found = [_EXTENSION.search(glob) for glob in included(content.scope)]
    scope = dict.fromkeys(f"**/*{one[1]}" for one in found if one) if all(found) else ()
    return content.model_copy(update={"scope": tuple(scope)})
