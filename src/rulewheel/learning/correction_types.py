"""What a correction is about."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from rulewheel.domain.corrections import Content, Directive, Preference, Remark
from rulewheel.domain.edits import Edit
from rulewheel.language.known_programs import UNMISTAKABLE_PROGRAMS, names_a_program


class CorrectionType(StrEnum):
    TOOL = "tool-preference"
    CODE = "code-pattern"
    NAMING = "naming"
    WORKFLOW = "workflow-step"
    FACT = "fact-correction"
    STYLE = "style-preference"
    OTHER = "other"


# The type with the most cues wins, and the earlier of two with as many.
_CUES = {
    CorrectionType.NAMING: r"""(?:re)?nam(?:e|es|ed|ing)|call(?:ed|\ it|\ them)|prefix\w*|suffix\w*
        |(?:snake|camel|kebab|pascal)[-_\ ]?case|plural|singular|abbreviat\w+|terminology
        |\w*benenn\w*|nombres?|renombra|nom|renomme|имя|назови|переименуй""",
    CorrectionType.WORKFLOW: r"""commit\w*|push\w*|branch\w*|merg\w+|rebas\w+|prs?|pull\ request
        |before|after|first|deploy\w*|releas\w+|review\w*|ask(?:ing)?|run(?:ning)?|steps?|changelog
        |worktree|ci|plan|touch|skip\w*|vor|bevor|antes|después|avant|après|перед|после|коммит\w*""",
    CorrectionType.STYLE: r"""style|format\w*|indent\w*|tabs|spaces|quotes|semicolons?|comments?
        |docstrings?|emojis?|tone|wording|verbose|concise|short\w*|wordy|jargon|dash\w*|colou?rs?
        |fonts?|spacing|layout|blue|red|green|bold|kommentare?|comentarios|commentaires|комментари\w+""",
    CorrectionType.CODE: r"""functions?|class(?:es)?|methods?|imports?|exports?|types?|exceptions?
        |errors?|mock\w*|hard-?cod\w+|variables?|helpers?|loops?|async|await|interfaces?|logg\w+
        |null|fallbacks?|quer(?:y|ies)|regex|catch|const|var|globals?|\w+\(\)|funktion\w*|función
        |fonctions?|функци\w+""",
    CorrectionType.TOOL: "|".join(map(re.escape, sorted(UNMISTAKABLE_PROGRAMS)))
    + "|cli|tools?|library|package\\ manager",
}
_UNSPACED_CUES = {
    CorrectionType.NAMING: "命名|名字|名前",
    CorrectionType.WORKFLOW: "提交|推送|分支|之前|コミット|プッシュ|ブランチ|前に",
    CorrectionType.STYLE: "注释|格式|缩进|コメント|インデント",
    CorrectionType.CODE: "函数|变量|异常|関数|変数|例外",
}
_CLAIM = re.compile(
    r"\b(?:(?:is|are|was|it's)\b[^.?!]{1,60}\bnot\b(?! what)"
    r"|(?:not true|incorrect|does(?:n't| not) exist"
    r"|no such|made (?:\w+ ){0,3}up|outdated)\b|(?:we're|we are|i'm|runs?|listens?) on\b)"
)
_CODE_TERM = re.compile(r"[\w$]\.[\w$]|\(|[=<>\[]")
_IDENTIFIER = re.compile(r"(?:[a-z]+[A-Z]|\w*[^\W_]_[^\W_])\w*")


def type_of(content: Content, edits: Sequence[Edit]) -> str:
    """A type that the producer gave is kept."""
    if isinstance(content, Preference) and content.correction_type:
        return content.correction_type
    if not isinstance(content, Preference | Remark | Directive):
        types = Counter(map(_of_change, edits))
        return types.most_common(1)[0][0] if types else CorrectionType.STYLE
    pairs = (of_pair(edit.wrong, edit.right) for edit in edits if edit.form == "preference")
    said = content.corrected if isinstance(content, Preference) else content.text
    unnamed = CorrectionType.TOOL if edits[0].standing and edits[0].wrong else CorrectionType.OTHER
    return next(filter(None, pairs), None) or _of_words(said) or unnamed


def of_pair(old: str, new: str) -> CorrectionType | None:
    """Where the terms themselves show it."""
    if names_a_program(old):
        return CorrectionType.TOOL
    if _of_words(f"{old} {new}") is CorrectionType.NAMING:
        return None  # "camelCase" names a convention, and is no name to look for
    if _CODE_TERM.search(old) or _CODE_TERM.search(new):
        return CorrectionType.CODE
    both_names = f"{old}{new}".isidentifier() and any(map(_IDENTIFIER.fullmatch, (old, new)))
    return CorrectionType.NAMING if both_names else None


def _of_words(text: str) -> CorrectionType | None:
    said = text.lower().replace("’", "'")
    counts = {
        kind: len(re.findall(rf"(?x)\b(?:{cues})(?!\w)|{_UNSPACED_CUES.get(kind, '(?!)')}", said))
        for kind, cues in _CUES.items()
    }
    best = max(counts, key=lambda kind: counts[kind])
    if _CLAIM.search(said) and counts[best] <= 1 and not counts[CorrectionType.NAMING]:
        return CorrectionType.FACT
    return best if counts[best] else None


def _of_change(edit: Edit) -> CorrectionType:
    if edit.form == "comment":
        return CorrectionType.STYLE
    if edit.form == "text":
        return CorrectionType.OTHER
    old, new = (re.findall(r"\w+|\S", side) for side in (edit.wrong, edit.right))
    changed = {(a, b) for a, b in zip(old, new, strict=False) if a != b}
    if len(old) != len(new) or len(changed) != 1:
        return CorrectionType.CODE
    ((before, after),) = changed
    if before in "'\"" and after in "'\"":
        return CorrectionType.STYLE
    if names_a_program(before) and names_a_program(after):
        return CorrectionType.TOOL
    name = re.escape(before)
    declares = rf"\b(?:def|class|func|function|fn|let|const|var|type) {name}\b|^\s*{name} :?= "
    return CorrectionType.NAMING if re.search(declares, edit.wrong, re.M) else CorrectionType.CODE
