"""Getting a verdict out of a rule, in this process."""

import asyncio
import inspect
from pathlib import Path
from traceback import extract_tb

from pydantic import ValidationError

from rulewheel.domain.values import explain
from rulewheel.errors import BadInputError, RulewheelError
from rulewheel.meta.context import MetaLoopContext
from rulewheel.meta.details import safe_details, safe_text
from rulewheel.meta.verdicts import MetaRule, RuleVerdict

_OURS = Path(__file__).parents[1]


async def verdict_of(rule: MetaRule, context: MetaLoopContext) -> RuleVerdict:
    """As it will be recorded."""
    answer: object = rule.evaluate(context)
    if inspect.isawaitable(answer):
        answer = await answer
    if not isinstance(answer, RuleVerdict):
        raise BadInputError(f"it returned {type(answer).__name__}, not a RuleVerdict")
    safe = {
        "details": safe_details(answer.details),
        "reason": answer.reason and safe_text(answer.reason),
    }
    return answer.model_copy(update=safe)


def evaluate(rule: MetaRule, context: MetaLoopContext) -> RuleVerdict:
    return asyncio.run(verdict_of(rule, context))


def described(error: BaseException) -> str:
    """With the line of the rule's own that led to it."""
    if isinstance(error, RulewheelError):
        return safe_text(str(error))
    cause = explain(error) if isinstance(error, ValidationError) else str(error)
    places = [
        f" ({Path(frame.filename).name}:{frame.lineno})"
        for frame in extract_tb(error.__traceback__)
        if not _is_machinery(Path(frame.filename))
    ]
    return safe_text(f"{type(error).__name__}: {cause}".removesuffix(": ")) + "".join(places[:1])


def _is_machinery(file: Path) -> bool:
    is_frozen = file.name.startswith("<")
    return is_frozen or file.is_relative_to(_OURS) or file.parent.name in ("asyncio", "importlib")
