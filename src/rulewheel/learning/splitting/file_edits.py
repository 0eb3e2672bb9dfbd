"""The edits of one changed file."""

import textwrap
from collections.abc import Iterator
from itertools import accumulate
from pathlib import PurePosixPath
from typing import Literal

from rulewheel.domain.corrections import FileChange
from rulewheel.domain.edits import Edit
from rulewheel.ids import content_id
from rulewheel.learning.splitting.alignment import Alignment, align
from rulewheel.learning.splitting.bindings import renamed_binding
from rulewheel.learning.splitting.delta import Delta
from rulewheel.learning.splitting.dependent_changes import group_changes
from rulewheel.learning.splitting.features import Features, code_features, text_features, texts_of
from rulewheel.learning.splitting.tokens import WordRole
from rulewheel.syntax.languages import family_of
from rulewheel.syntax.source import Source
from rulewheel.syntax.tree import Node, TooDeepError
from rulewheel.text.sequences import differences

Span = tuple[int, int]
_EXCERPT_LINES, _EXCERPT_CHARS, _GIST_WORDS = 12, 600, 12


def file_edits(change: FileChange) -> Iterator[Edit]:
    splitter = _Splitter(change)
    if splitter.old.language:
        try:
            yield from splitter.by_syntax()
            return
        except TooDeepError:
            pass
    yield from splitter.by_lines()


class _Splitter:
    def __init__(self, change: FileChange) -> None:
        self.path = change.path
        self.old = Source.of_file(change.path, change.before)
        self.new = Source.of_file(change.path, change.after)

    def by_syntax(self) -> Iterator[Edit]:
        alignment = align(Node.root_of(self.old), Node.root_of(self.new))
        renamed: set[tuple[str, ...]] = set()
        for group in group_changes(alignment.changes):
            if (change := group.change).is_vast:
                yield from self._in_words(change.old_span, change.new_span)
                continue
            delta = Delta(change)
            names = tuple(node.text for node in change.old + change.new)
            if renamed_binding(delta):
                renamed.add(names)
            elif names in renamed:
                continue  # the uses of a name only follow its declaration
            if features := code_features(delta):
                edit = self._edit("code", features, change.old_span, change.new_span)
                yield edit.model_copy(update={"imports": tuple(dict.fromkeys(group.imports))})
        yield from self._comments(alignment)

    def _comments(self, alignment: Alignment) -> Iterator[Edit]:
        olds = sorted(alignment.old_comments, key=lambda node: node.start)
        news = sorted(alignment.new_comments, key=lambda node: node.start)
        for a, b, c, d in differences([n.text for n in olds], [n.text for n in news]):
            old, new = olds[a] if a < b else None, news[c] if c < d else None
            if features := text_features(old.text if old else "", new.text if new else ""):
                spans = [(node.start, node.end) if node else (0, 0) for node in (old, new)]
                yield self._edit("comment", features, *spans)

    def by_lines(self) -> Iterator[Edit]:
        olds, news = self.old.text.splitlines(True), self.new.text.splitlines(True)
        old_at, new_at = ([0, *accumulate(map(len, lines))] for lines in (olds, news))
        for a, b, c, d in differences(olds, news):
            line_by_line = [(a + i, a + i + 1, c + i, c + i + 1) for i in range(b - a)]
            for i, j, k, m in line_by_line if b - a == d - c else [(a, b, c, d)]:
                yield from self._in_words((old_at[i], old_at[j]), (new_at[k], new_at[m]))

    def _in_words(self, old: Span, new: Span) -> Iterator[Edit]:
        if features := text_features(self.old.text[slice(*old)], self.new.text[slice(*new)]):
            yield self._edit("text", features, old, new)

    def _edit(
        self, form: Literal["code", "comment", "text"], features: Features, old: Span, new: Span
    ) -> Edit:
        name, language = PurePosixPath(self.path), self.old.language
        family = f"{form}:{family_of(language) if language else name.suffix.lower() or name.name}"
        wrong, right = _excerpts(self.old.text, old, self.new.text[slice(*new)], form == "comment")
        return Edit(
            form=form,
            family=family,
            signature=content_id(family, sorted(features)),
            features=features,
            gist=_gist(features),
            wrong=wrong,
            right=right,
            path=self.path,
            old_span=old,
            new_span=new,
        )


def public_gist(edit: Edit) -> str:
    """What a hosted embedder is sent. Of code, that is no string and no number."""
    is_code = edit.form == "code"
    return _gist(edit.features, WordRole.TEXT, WordRole.NUMBER) if is_code else edit.gist


def _gist(features: Features, *left_out: WordRole) -> str:
    """The changed tokens alone: whole lines would bury them in what stayed the same."""
    roles = set(WordRole) - {WordRole.KIND, *left_out}
    parts = []
    for sign, verb in (("-", "remove"), ("+", "add"), ("@", "in")):
        if words := texts_of(features, sign, *roles):
            parts.append(f"{verb} {' '.join(words[:_GIST_WORDS])}")
    return "; ".join(parts) or "reorder"


def _excerpts(before: str, old: Span, replacement: str, bare: bool) -> tuple[str, str]:
    """The whole lines that differ once this edit alone is made."""
    start, end = old
    if bare:
        return _clipped([before[start:end]]), _clipped([replacement])
    head = before[before.rfind("\n", 0, start) + 1 : start]
    tail = before[end:].partition("\n")[0] if before[end - 1 : end] != "\n" else ""
    olds, news = ((head + text + tail).split("\n") for text in (before[start:end], replacement))
    gaps = differences(olds, news)
    if not gaps:
        return "", ""
    first, last = gaps[0], gaps[-1]
    return (
        _clipped(olds[first.old_start : last.old_stop]),
        _clipped(news[first.new_start : last.new_stop]),
    )


def _clipped(lines: list[str]) -> str:
    shown = (line[: 2 * _EXCERPT_CHARS] for line in lines[:_EXCERPT_LINES])
    text = textwrap.dedent("\n".join(shown)).strip("\n")
    cut = len(lines) > _EXCERPT_LINES or len(text) > _EXCERPT_CHARS
    return text[:_EXCERPT_CHARS] + "…" * cut
