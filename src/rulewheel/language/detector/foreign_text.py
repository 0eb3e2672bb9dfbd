"""Telling a prompt that the fitted model cannot judge, since it knows only English."""

from rulewheel.language.words import Sentence, is_quoted, is_unspaced

# Frequent in English, and no words of its neighbours.
_ENGLISH = frozenset(
    """
    the and it this that these those you your we our with for of from not are be have has can
    should would could what why how when where which there all them they please thanks thank yes
    now then just but if or out up again more some any my don't it's that's let's i'm does did
    add fix run make go looks good great next new
    """.split()
)
_FEWEST_WORDS = 3


def is_foreign(said: list[Sentence]) -> bool:
    """In doubt it is, so that no language is dropped in silence."""
    tokens = (token.lower() for one in said for token in one.tokens if not is_quoted(token))
    words = [token for token in tokens if token[0].isalpha()]
    english = sum(word in _ENGLISH for word in words)
    accented = [word for word in words if not word.isascii()]
    if len(accented) > english:
        return len(words) > 1 or len(accented[0]) > (3 if is_unspaced(accented[0]) else 8)
    return len(words) >= _FEWEST_WORDS and english * 12 < len(words)
