"""The pair in "use X instead of Y". Looser wordings are left to a reader.

Each word becomes a letter for its role, so that one set of shapes serves every language.
"""

import re

from rulewheel.language.known_programs import UNMISTAKABLE_PROGRAMS, names_a_program, rival_in
from rulewheel.language.words import Sentence, is_quoted, spaced

# An underscore joins the words of a phrase. Any other word is `t`, and a quotation is `q`.
_WORDS = {
    "U": """use using run prefer benutze verwende verwenden nutze usa utiliza utilise
        utilisez utiliser используй используйте 用 使用 改用""",
    "N": "not don't dont do_not never stop nicht pas не а_не 不要 别 不用",
    "D": "no_uses n'utilise_pas",  # do not use
    "I": """instead_of rather_than over statt anstatt en_vez_de en_lugar_de em_vez_de au_lieu_de
        à_la_place_de вместо 而不是 代替""",
    "J": "の代わりに ではなく じゃなくて",  # instead of, after its object
    "V": "を使って を使う を使用して",
    "X": "を使わないで は使わないで",
    "T": "for_now this_time today yet temporarily diesmal esta_vez cette_fois пока 这次 今回は",
    "E": "except unless but only if when while until",
    "a": "a an the my your this that it",
    "j": "in on for at from of to with inside before after",
    "r": "because since",
    ",": ", ; : - ( ) . ! and sondern mais",
    "": """please pls we i you should must be always ever also ok no nope actually remember_that
        it's its here instead from_now_on in_this_repo in_this_project wherever_we_can can_you
        could_you why_not bitte nein non il_faut não нет 请 吧 了 再 都 以后 ください""",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
_NEW, _OLD = "(?P<new>a?(?:q|t{1,3}))", "(?P<old>a?(?:q|t{1,3}))"
_SHAPES = (
    f"(?:NU|D){_OLD},+U{_NEW}",  # don't use OLD, use NEW
    f"(?:NU|UN|D){_OLD}I{_NEW}",  # don't use OLD instead of NEW
    f"U{_NEW},*(?:I|NU?|D){_OLD}",  # use NEW instead of OLD; use NEW, not OLD
    f"I{_OLD},?U{_NEW}",  # instead of OLD, use NEW
    f"(?P<bare>){_NEW},?[IN]{_OLD}U?",  # NEW, not OLD
    f"(?P<bare>)U?N{_OLD},+{_NEW}",  # not OLD, NEW
    f"{_OLD}[JX],?{_NEW}V",  # OLDではなくNEWを使って
    f"{_NEW}(?:J|V,?){_OLD}X",  # NEWの代わりにOLDを使わないで
)
_HALF = f"(?:NUa,+)?U?{_NEW}V?T?"
# A choice among these is about the thing in hand.
_LOOKS = "blue gray green grey orange red white yellow dark light left right top bottom".split()
_MOST_SENTENCES, _MOST_WORDS = 4, 80


class Pair:
    """A `qualified` one holds only somewhere, or describes things and does not name them."""

    def __init__(self, old: str, new: str, standing: bool, qualified: bool = False) -> None:
        self.old = old
        self.new = new
        self.standing = standing
        self.qualified = qualified


def pairs_in(said: list[Sentence], last_command: str | None = None) -> list[Pair]:
    """`last_command` supplies what is to be dropped, where the person names only the cure."""
    stated = [one for one in said if one.tokens[-1] != "?" or _is_a_request(one)]
    tokens = [token for one in stated for token in (*one.tokens, ".") if token != "?"]
    if len(said) > _MOST_SENTENCES or len(tokens) > _MOST_WORDS:
        return []
    roles, words = _parsed(spaced(tokens, _ROLES))
    pairs, unread = [], roles
    for shape in _SHAPES if set("INDJX") & set(roles) else ():
        for found in re.finditer(f"(?<![^,])T?{shape}(?![tq])", unread):
            old, new = (_term(words, found, side) for side in ("old", "new"))
            programs = names_a_program(old) and names_a_program(new)
            if old != new and (programs or "bare" not in found.groupdict()):
                pairs.append(_pair(old, new, found, programs))
                unread = unread[: found.start()] + "," * len(found[0]) + unread[found.end() :]
    if not pairs and last_command and set("UV") & set(roles):
        half = re.fullmatch(f",*{_HALF},*", roles)
        if half and (rival := rival_in(last_command, new := _term(words, half, "new"))):
            return [Pair(rival, new, "T" not in roles)]
    return pairs


def _is_a_request(question: Sentence) -> bool:
    return question.text.lower().startswith(("can you", "could you", "why not"))


def _parsed(tokens: list[str]) -> tuple[str, list[str]]:
    words: list[str] = []
    roles, position = "", 0
    while position < len(tokens):
        token, size = tokens[position], 1
        role = "q" if is_quoted(token) else "t"
        if token != "run" or not (words and names_a_program(words[-1])):
            for length in (4, 3, 2, 1):
                phrase = "_".join(tokens[position : position + length]).lower()
                if phrase in _ROLES and "_" not in token:
                    role, size = _ROLES[phrase], length
                    break
        roles, position = roles + role, position + size
        words += [token] * len(role)
    return roles, words


def _term(words: list[str], found: re.Match[str], side: str) -> str:
    term = " ".join(words[slice(*found.span(side))]).strip('`"').strip() or "`"
    return term.lower() if term.lower() in UNMISTAKABLE_PROGRAMS else term


def _pair(old: str, new: str, found: re.Match[str], programs: bool) -> Pair:
    before, after = found.string[: found.start()], found.string[found.end() :]
    describes = "a" in found["old"] + found["new"] or old[0] in "#0123456789" or old in _LOOKS
    # Among other words, only a choice of programs is more than a detail of the task.
    among_others = bool((before + after.partition("r")[0]).strip(",T")) and not programs
    narrowed = "E" in found.string or after.lstrip(",")[:1] == "j" or after[:1] not in ",rT"
    qualified = describes or among_others or narrowed or before.lstrip(",")[:1] == "j"
    return Pair(old, new, not qualified and "T" not in found.string, qualified)
