"""A prompt as one row of plain words, in which `^` marks where each clause begins."""

from rulewheel.language.words import Sentence, is_quoted

_SPELLED_OUT = {
    "can't": "can not",
    "cant": "can not",
    "cannot": "can not",
    "won't": "will not",
    "wont": "will not",
    "let's": "lets",
    "im": "i am",
    "ive": "i have",
    "youre": "you are",
    "thats": "that is",
    "u": "you",
    "ur": "your",
    "pls": "please",
    "plz": "please",
    **{
        f"{verb}nt": f"{verb} not"
        for verb in "do does did is was are were should would could have has".split()
    },
}
_ENDINGS = {"'t": "not", "'s": "is", "'re": "are", "'ve": "have", "'d": "would", "'ll": "will"}
_ENDINGS |= {"'m": "am"}
# A clause begins after these as much as before them.
_OPENERS = frozenset(
    """
    ok okay hmm hm hmmm oh ah um well so and but also please actually wait now then hey just yes
    yeah sorry no nope maybe though however btw
    """.split()
)
_MOST_WORDS = 250


def clause_words(sentences: list[Sentence]) -> list[str]:
    """`^^` begins the prompt, and `$` or `?` ends a sentence."""
    row = ["^^"]
    for sentence in sentences:
        row.append("^")
        for token in sentence.tokens:
            if token in ",;:-(":
                row += ["^"] * (row[-1] != "^")
            elif token[-1].isalnum() or len(token) > 1:
                opens = row[-1] == "^" and token.lower() in _OPENERS
                row += [*_plain(token), *"^" * opens]
        if row[-1] == "^":
            row.pop()
        row.append("?" if sentence.tokens[-1] == "?" else "$")
    return row[:_MOST_WORDS]


def _plain(token: str) -> list[str]:
    word = token.lower()
    if word in _SPELLED_OUT:
        return _SPELLED_OUT[word].split()
    stem, mark, ending = word.rpartition("'")
    if is_quoted(token):
        return ["QUOTE"]
    if spelled := _ENDINGS.get(mark + ending):
        return [stem[:-1] if ending == "t" else stem, spelled]
    if word[0].isdigit():
        return ["NUMBER"]
    return [word if word.replace("-", "").replace("'", "").isalpha() else "NAME"]
