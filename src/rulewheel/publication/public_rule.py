"""The one way from evidence into committed files, deliveries and what a model is sent."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TypeVar

from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.checks.kinds.protocol import Check
from rulewheel.domain.rules import Example, RuleContent
from rulewheel.publication.mask_literals import MASK, WORD, has_no_literal, masked, words_in
from rulewheel.syntax.languages import language_of
from rulewheel.syntax.source import Source
from rulewheel.text.redaction import REDACTED, redact
from rulewheel.text.redaction.moved_out import secrets_moved_out

R = TypeVar("R", bound=RuleContent)
_CODE_SPAN = re.compile(r"(`+)(.+?)(?<!`)\1(?!`)")


def public(content: R, evidence: Sequence[Example] = ()) -> R:
    """The rule with no literal of its evidence, but those that its check needs or that it teaches.

    An example that has a path was cut from someone's code, and is evidence too. One without is
    what a person said or wrote, like a rule's own words.
    """
    evidence = [one for one in (*evidence, *content.examples) if one.path]
    if all(has_no_literal(f"{e.wrong} {e.right}", language_of(e.path or "")) for e in evidence):
        evidence = []
    secrets = _secrets_of(evidence)
    check = content.check
    if check.flags_everything:
        check = Guidance("its check would flag ordinary code everywhere")
    spelled = list(spelled_out(check)) if evidence else []
    if any(secret in text.replace("\\", "") for text in spelled for secret in secrets):
        spelled = []
        check = Guidance("its check would have to spell out a secret")
    kept = {word for text in spelled for word in words_in(text)} | _taught(evidence)
    shown = {one: _shown(one, kept) for one in dict.fromkeys(evidence)}
    private = _words(evidence) - _words([one for one in shown.values() if one]) - kept
    shown = {one: new if new and _shows(new, one, check) else None for one, new in shown.items()}
    examples = (shown.get(one, one) if one.path else _redacted(one) for one in content.examples)
    return content.model_copy(
        update={
            "statement": _without(content.statement, private, secrets),
            "rationale": _without(content.rationale, private, secrets),
            "examples": tuple(dict.fromkeys(filter(None, examples))),
            "check": check,
        }
    )


def holds_a_secret(content: RuleContent) -> bool:
    evidence = [one for one in content.examples if one.path]
    language = next((rule.language for rule in content.check.syntax_rules), None)
    texts = [(s, language_of(e.path or "")) for e in content.examples for s in (e.wrong, e.right)]
    texts += [(text, language) for text in spelled_out(content.check)]
    texts += [(content.statement, None), (content.rationale, None)]
    return bool(_secrets_of(evidence)) or any(redact(text, it) != text for text, it in texts)


def _secrets_of(examples: Sequence[Example]) -> set[str]:
    return {secret for one in examples for secret in secrets_moved_out(one.wrong, one.right)}


def spelled_out(check: Check) -> Iterator[str]:
    """All the code and text that it spells out."""
    waiting: list[tuple[str, object]] = [("", asdict(check))]
    while waiting:
        name, value = waiting.pop()
        if isinstance(value, dict):
            waiting += value.items()
        elif isinstance(value, list | tuple):
            waiting += [(name, item) for item in value]
        elif isinstance(value, str) and check.spells_out(name):
            yield re.sub(r"\\b|\$+[A-Z_]\w*", " ", value)


def _taught(evidence: Sequence[Example]) -> set[str]:
    """What most of the corrections wrote in. It is the lesson, and people left it in their code."""
    added = Counter(w for one in evidence for w in words_in(one.right) - words_in(one.wrong))
    return {word for word, count in added.items() if count * 2 > len(evidence)} | {REDACTED}


def _shown(example: Example, kept: set[str]) -> Example | None:
    language, sides = language_of(example.path or ""), (example.wrong, example.right)
    wrong, right = (masked(Source(redact(side, language), language), kept) for side in sides)
    if wrong is None or right is None:
        return None
    return Example(path=example.path, wrong=wrong, right=right)


def _shows(example: Example, original: Example, check: Check) -> bool:
    """Masking may have taken the very thing that was wrong."""
    if example == original:
        return True
    now, before = (Source.of_file(one.path or "", one.wrong) for one in (example, original))
    is_lost = check.find(before) and not check.find(now)
    return example.wrong != example.right and not is_lost


def _redacted(example: Example) -> Example:
    return Example(wrong=redact(example.wrong), right=redact(example.right))


def _words(examples: Sequence[Example]) -> set[str]:
    """But for single letters, which a statement uses for its wildcards."""
    return {w for one in examples for w in words_in(f"{one.wrong} {one.right}") if len(w) > 1}


def _without(text: str, private: set[str], secrets: set[str]) -> str:
    """Rulewheel quotes evidence only within code spans."""
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, REDACTED)

    def hide(span: re.Match[str]) -> str:
        def word(found: re.Match[str]) -> str:
            is_cut = span[2].startswith("…", found.end())
            hidden = found[0] in private or (
                is_cut and any(w.startswith(found[0]) for w in private)
            )
            return "\0" if hidden else found[0]

        code = WORD.sub(word, re.sub(r"\\[nrt](?=\w)", r"\g<0> ", span[2]))
        if "\0" not in code:
            return span[0]
        return span[1] + re.sub(r"\0(?:[^\w\0\"'`{}]*\0)*", MASK, code) + span[1]

    return redact(_CODE_SPAN.sub(hide, text) if private else text)
