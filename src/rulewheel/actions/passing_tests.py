"""Tests whose exit status is hidden, as by `| tail`, and whose output says that they passed."""

from __future__ import annotations

from rulewheel.text.fixed_pattern import fixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel.actions.action import Action

_PASSED = (
    r"(?m)\b[1-9]\d* pass(?:ed|ing)?\b|\bpass [1-9]|\btests passed\b|\btest result: ok"
    r"|(?:^|\] )ok  +\t?\S|^(?:OK|PASS)$|(?i:exit(?:.code)?[ =:]+0$)"
)
_FAILED = (
    r"(?m)\b(?:FAIL|FAILED|ERROR|ELIFECYCLE|Traceback|panic:|not ok|npm ERR|npm error)"
    r"|(?i:\b[1-9]\d* (?:fail|error)|\b(?:fail(?:ed|ures)?|errors):? +[1-9]"
    r"|^error\b|\*\*\* .* error|exit(?:ed with|.status|.code)*[ =:]+[1-9])"
)
# Passing tests log such words too. In the last lines they are a later stage's, such as a linter's.
_ENDS_BADLY = r"(?i)(?<!\b0 )(?<!\bno )\b(?:fail(?:ed|ures?)?|errors?)\b(?!:? 0)"
_COLOUR = r"\x1b\[[\d;]*m"
_NAMES_TESTS = r"(?:.*/)?(?:py|vi|unit|c)?(?:test|jest|rspec|mocha)(?:$|:)"
# A runner's summary comes last. `head` or `grep` might drop the failures, and keep a pass.
_KEEP_THE_END = ("tail", "tee", "cat")
_LONGEST = 100_000


def shows_pass(output: str) -> bool:
    """It has a runner's word that tests passed, and no word of a failure."""
    text = fixed(_COLOUR).sub("", output[-_LONGEST:])
    end = "\n".join(text.rstrip().rsplit("\n", 3)[-3:])
    if not fixed(_PASSED).search(text):
        return False
    return not (fixed(_FAILED).search(text) or fixed(_ENDS_BADLY).search(end))


def is_shown(run: Action) -> bool:
    """Whether it runs tests, and the end of their output is in the call's."""
    keeps_the_end = all(to and to[0] in _KEEP_THE_END for to in run.piped_to)
    return keeps_the_end and any(fixed(_NAMES_TESTS).match(word) for word in run.words)
