"""The built-in draft of a new rule. It needs no model."""

import re
from pathlib import PurePosixPath

from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.checks.kinds.protocol import Check
from rulewheel.domain.proposals import Draft
from rulewheel.domain.rules import Modality, RuleContent, Severity
from rulewheel.learning.drafting.lessons import Lesson
from rulewheel.learning.drafting.noise_filter import against_check, against_edits
from rulewheel.learning.drafting.spoken_rules import draft_spoken
from rulewheel.learning.drafting.statements import (
    example_statement,
    phrase_statement,
    unused_statement,
    variants_statement,
)
from rulewheel.learning.splitting.diff_pairs import UNNAMED
from rulewheel.learning.synthesis.backtest import backtest, holds
from rulewheel.learning.synthesis.cases import Site
from rulewheel.learning.synthesis.generalize import is_private
from rulewheel.learning.synthesis.phrases import phrase_for
from rulewheel.learning.synthesis.unused_names import unused_names, unused_rule
from rulewheel.learning.synthesis.variants import variants_for
from rulewheel.syntax.languages import globs_of, language_of
from rulewheel.syntax.tree import TooDeepError

_RISKY = re.compile(
    r"eval|exec|md5|sha1|verify|insecure\w*|shell|pickle|innerhtml|unsafe|password|secret|redacted",
    re.IGNORECASE,
)


def draft_rule(lesson: Lesson) -> Draft | str:
    """The draft, or why the lesson is not worth a person's time."""
    if not lesson.cases:
        content = draft_spoken(lesson)
    else:
        if reason := against_edits(lesson):
            return reason
        statement, found, why_none = synthesize(lesson)
        if reason := against_check(lesson, found):
            return reason
        # Last, since it reads many files.
        if found and (reason := against_repository(lesson, found)):
            statement, found, why_none = example_statement(lesson), None, reason
        check = found or Guidance(why_none)
        content = RuleContent(
            statement=statement,
            modality=_modality(statement, check),
            severity=_severity(lesson, check),
            scope=_scope(lesson),
            rationale=lesson.rationale(),
            examples=lesson.examples(),
            check=check,
        )
    return Draft(content=content, backtest=lesson.backtest(content), confidence=lesson.confidence)


def synthesize(lesson: Lesson) -> tuple[str, CodeCheck | None, str]:
    """A statement, and a check that has passed the back-test, or else why there is none."""
    statement, check = _candidate(lesson)
    if check is None:
        reason = "no pattern tells the originals from their corrections"
    elif not holds(result := backtest(check, lesson.cases, lesson.accepted)):
        reason = f"the best pattern failed its back-test: it {result.summary()}"
    else:
        return statement, check, ""
    return example_statement(lesson), None, reason


def against_repository(lesson: Lesson, check: Check) -> str | None:
    content = RuleContent(statement="Draft.", scope=_scope(lesson), check=check)
    trial = lesson.try_out(content)
    if trial and trial.refutes(check, lesson.backtest(content)):
        return f"the best pattern flags code that people accepted: {trial.summary()}"
    return None


def _scope(lesson: Lesson) -> tuple[str, ...]:
    return tuple(dict.fromkeys(glob for one in lesson.members for glob in globs_for(one.path)))


def _candidate(lesson: Lesson) -> tuple[str, CodeCheck | None]:
    if lesson.edits[0].form != "code":
        phrase = phrase_for(lesson.cases)
        return (phrase_statement(phrase), CodeCheck(phrases=(phrase,))) if phrase else ("", None)
    if unused := unused_names(lesson.sites):
        shapes = {repr(rule): rule for rule in map(unused_rule, unused)}
        return unused_statement(unused[0]), CodeCheck(tuple(shapes.values()))
    try:
        sites = lesson.sites_of(in_place=True) if _replaces_strings(lesson) else lesson.sites
        variants = variants_for(sites, lesson.accepted) if sites else []
    except TooDeepError:
        variants = []
    if not variants:
        return "", None
    # Where two shapes match one place the first stands, so those with a fix go first.
    rules = sorted((r for v in variants for r in v.rules), key=lambda rule: rule.fix is None)
    distinct = tuple({repr(rule): rule for rule in rules}.values())
    return variants_statement(variants, lesson), CodeCheck(distinct)


def _replaces_strings(lesson: Lesson) -> bool:
    """Code took the place of strings that differ or are secret, so their place is the lesson."""
    sites = [site for site in lesson.sites if site.nodes[0].is_string]
    strings = [site.nodes[0] for site in sites]
    varied = len({node.key for node in strings}) > 1 or any(map(is_private, strings))
    return varied and not all(map(_respells, sites))


def _respells(site: Site) -> bool:
    """Another string took its place, or the same words did in another notation."""
    new, words = site.change.new, re.findall(r"\w+", site.nodes[0].text)
    notations = (node.text for node in site.delta.added if node.is_string)
    is_same = any(re.findall(r"\w+", text) == words for text in notations)
    return is_same or (len(new) == 1 and new[0].is_string)


def globs_for(path: str | None) -> tuple[str, ...]:
    """The files of the same sort as this one."""
    if path is None or path == UNNAMED:
        return ("*",)
    if language := language_of(path):
        return globs_of(language)
    file = PurePosixPath(path)
    return (f"*{escaped_glob(file.suffix)}" if file.suffix else escaped_glob(file.name) or "*",)


def escaped_glob(text: str) -> str:
    return re.sub(r"[\\*?\[\]!#{,]", r"\\\g<0>", text)


def _modality(statement: str, check: Check) -> Modality:
    if not check.runs:
        return Modality.SHOULD
    return Modality.MUST_NOT if statement.startswith("Do not") else Modality.MUST


def _severity(lesson: Lesson, check: Check) -> Severity:
    shared = set.intersection(*(set(edit.features) for edit in lesson.edits))
    if any(_RISKY.fullmatch(name.partition(":")[2]) for name in shared):
        return Severity.HIGH
    prose = not check.runs or lesson.edits[0].form == "comment"
    return Severity.LOW if prose else Severity.MEDIUM
