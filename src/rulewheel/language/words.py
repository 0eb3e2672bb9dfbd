"""Sentences and words, in scripts with and without spaces."""

from collections.abc import Container, Iterator

from rulewheel.text.fixed_pattern import fixed

# Full-width marks are left as they are until they are tokens, or they would join two words.
_PLAIN = str.maketrans("’‘“”„«»「」—–", "''" + '"' * 7 + "--")
_NARROW = dict(zip("，、。！？：；（）", ",,.!?:;()", strict=True))
_TOKEN = fixed(r"`[^`\n]+`|\"[^\"\n]+\"|(?:--?|[@$./~]*)\w(?:[\w@$./:=+#'-]*[\w+#])?(?:\(\))?|\S")
_LONGEST_UNSPACED_WORD = 9


class Sentence:
    """Its tokens include its closing mark. A quotation is one token."""

    def __init__(self, text: str, tokens: list[str]) -> None:
        self.text = text
        self.tokens = tokens


def sentences(text: str) -> list[Sentence]:
    found = []
    for line in text.splitlines():
        tokens: list[str] = []
        start = 0
        for match in _TOKEN.finditer(line.translate(_PLAIN)):
            token = _NARROW.get(match[0], match[0])
            closes = token in (".", "!", "?")
            if tokens or not closes:
                start = start if tokens else match.start()
                tokens.append(token)
            if tokens and closes:
                found.append(Sentence(line[start : match.end()], tokens))
                tokens = []
        if tokens:
            found.append(Sentence(line[start:].rstrip(), tokens))
    return found


def is_unspaced(word: str) -> bool:
    """Chinese or Japanese."""
    return not word.isascii() and any("\u3040" <= letter <= "\u9fff" for letter in word)


def is_quoted(token: str) -> bool:
    return len(token) > 2 and token[0] in '`"'


def spaced(tokens: list[str], known: Container[str]) -> list[str]:
    """With Chinese and Japanese cut at each known word, and wherever another script begins."""
    return [
        word
        for token in tokens
        for word in (_cut(token, known) if is_unspaced(token) and not is_quoted(token) else [token])
    ]


def _cut(run: str, known: Container[str]) -> Iterator[str]:
    unknown, position = "", 0
    while position < len(run):
        letter = run[position]
        sizes = range(_LONGEST_UNSPACED_WORD, 0, -1) if is_unspaced(letter) else ()
        word = next((w for n in sizes if (w := run[position : position + n]) in known), "")
        if unknown and (word or is_unspaced(letter) != is_unspaced(unknown[-1])):
            yield unknown
            unknown = ""
        if word:
            yield word
        else:
            unknown += letter
        position += len(word) or 1
    if unknown:
        yield unknown
