"""Values that their name gives away."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from rulewheel.text.fixed_pattern import fixed
from rulewheel.text.redaction.values import (
    SECRET_WORD,
    Span,
    is_generated,
    is_hash,
    is_ordinary,
    is_reference,
    lead_of,
    looks_like_password,
    looks_like_token,
    quoted_at,
    word_end,
)


class _Name(Enum):
    """How much a name says about its value."""

    SECRET = auto()  # password, api_key: any literal is one
    TOKEN = auto()  # also a lexer's word, so the value must look the part
    KEY = auto()  # mostly a dictionary's, so the value must be long and random


_NAME_AND_SIGN = fixed(
    rf"""(?=[pstkac])(?P<word>{SECRET_WORD})
    (?:[_-](?:base|value|prod|production|dev|staging|test|live|admin|root|old|new)|_?\d{{1,2}}|(?!))?+
    (?: (?P<element>>)(?=[^<>\n]{{1,256}}</)
      | (?P<pair>["']?(?:\r?\n[ +-]{{1,40}}+value:[ ]|[ ]value=))
      | (?P<fallback>["']?[)\]]?(?:[ ](?:\|\||\?\?|\?:|or)[ ]|\.unwrap_or\()(?=["'])
                   | :[-=](?=[^\s}}]{{1,256}}+\}}))
      | (?P<closed>\\?["'`]\]?|\*\*|(?!))?+[ \t]{{0,40}}+
        (?: (?P<beside>[!=]==?(?=[ ]|[bf]?["'])|,[ ]?(?:default[ ]?=)?(?=[ ]?["'])|\((?=["']))
          | (?P<assigned>(?::[ ]?[\w.&|\[\] ]{{1,40}}?[ ]=(?!=)
                       | :=(?=[ "]) | =>(?=[ "']) | \?= | = | :(?!:)(?:\*\*)?))
        )(?P<gap>[ \t]{{0,40}}+)
      | (?P<said>(?:[ ](?:for|of|to|on)(?:[ ][\w.@-]{{1,40}}+){{1,3}}?)?
                 [ ](?:is|was)(?:[ ]now)?:?[ ] | [ ]to[ ])
      | (?P<spaced>[ ])
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_SECRET_QUALIFIER = (
    r"(?:api|access|secret|private|auth|refresh|bearer|bot|signing|encryption|master|account"
    r"|license|subscription)[ _.-]?$"
)
_LINE_END = fixed(r"[ \t]{0,80}+(?:[\r\n]|\Z|(?<=\s)#)")
_CLOSES_A_LIST = fixed(r"\s{0,200}+[)}\]]")
_MESSAGE = r"(?i)\b(?:password|secret|token|key|must|required|invalid|enter|please)\b"
_TYPE = r"(?:[A-Z][a-z]+\d{0,2})*(?:Str|String|Bytes|Array|Buffer|Field|Type|Key|Ref|Text)[?!]?"
# A string with a prefix, or the rest of a comparison.
_OTHER_CODE = r"""[a-zA-Z]{1,2}["']{1,3}[{\w ]*+[{"']|f["']|=+[A-Za-z_.]+[):;,{]*$"""
_VARIABLE = r"[A-Za-z_$][A-Za-z_.]*+\d?(?:\[\])?[?!]?[,;]?"
_EXPRESSION = r"[*&!@:~+-]{0,2}+[^\W\d]\w*+(?:[(\[{|]|(?:\??\.|::|->|[*+/])[^\W\d])|[(\[{|>=/]"
# Strings, here-documents and comments. One that is not closed runs to the end.
_NOT_CODE = r"""(?sx) ("{3}|'{3}|["'`]) (?:\\.|(?!\1).|(?!))*+ \1?
    | <<[<~-]?["']?([A-Za-z_]++) .*? (?:\n[ \t]*+\2\b|\Z)
    | /\*.*?(?:\*/|\Z) | \[\[\n.*?(?:\]\]|\Z) | (?:\#|//|--)[^\n]*+"""
_NAME_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-"
_LONGEST_BARE = 256


def named_values(text: str, is_code: bool) -> Iterator[Span]:
    code = fixed(_NOT_CODE).sub(lambda found: " " * len(found[0]), f"{text}\n;") if is_code else ""
    is_code = code.endswith(";")  # if the quotes do not pair, any part may be a string
    position = 0
    while sign := _NAME_AND_SIGN.search(text, position):
        position = sign.end()
        if span := _Setting(sign, in_code=is_code and code[sign.start()] != " ").secret():
            yield span
            position = span[1]


class _Setting:
    """A name, a sign, and what follows them."""

    def __init__(self, sign: re.Match[str], in_code: bool) -> None:
        self._sign, self._text, self._start = sign, sign.string, sign.end()
        self._lead = lead = lead_of(sign.string, sign.start())
        prefix = lead[len(lead.rstrip(_NAME_LETTERS)) :]
        self._name, self._before = prefix + sign["word"], lead.removesuffix(prefix)
        self._is_flag = self._name.startswith("--")
        self._is_tight = sign["assigned"] == "=" and not sign["gap"] and sign[0][-2] != " "
        self._is_variable = self._name.isupper() and (
            (self._is_tight and not self._before.endswith(("(", ", "))) or self._opens_yaml()
        )
        is_statement = in_code and sign["assigned"] == "=" and not self._before.strip()
        self._takes_a_name = is_statement and not self._name.isupper()
        self._kind = self._kind_of_name()

    def secret(self) -> Span | None:
        if self._kind is None:
            return None
        if quoted := quoted_at(self._text, self._start):
            return self._quoted(quoted)
        return None if self._sign["beside"] else self._bare()

    def _kind_of_name(self) -> _Name | None:
        lead_in, word = self._lead[-16:].lower(), self._sign["word"].lower()
        is_part = lead_in[-1:].isalpha() and not self._sign["word"].istitle()
        if word in ("key", "token") and fixed(_SECRET_QUALIFIER).search(lead_in):
            return _Name.SECRET
        if word == "key":
            if fixed(r"(?:pub|public|cache|idempotency|primary|foreign)[ _-]?$").search(lead_in):
                return None
            return _Name.TOKEN if self._is_variable else _Name.KEY
        if word in ("pass", "pw"):  # DB_PASS, but neither `bypass` nor a compiler's `first_pass`
            if re.search(r"(?:db|user|admin|root|smtp|mail|ftp|sql|redis|ssh|--)[_.-]?$", lead_in):
                return _Name.SECRET
            if is_part:
                return None
        elif word.startswith(("pass", "pwd", "secret")):
            return _Name.SECRET
        is_set = self._is_variable or self._is_flag or self._sign["fallback"]
        return _Name.SECRET if is_set and word != "auth" else _Name.TOKEN

    def _opens_yaml(self) -> bool:
        is_colon = self._sign["assigned"] == ":" and not self._sign["closed"]
        return is_colon and not self._before.strip(" \t+-")

    def _quoted(self, quoted: re.Match[str]) -> Span | None:
        sign, span = self._sign, quoted.span(quoted.lastgroup or 0)
        value = self._text[slice(*span)]
        # In `"password: " + name + "!"` the quotes enclose code, not a value.
        closes_a_string = (self._lead + sign[0]).count(self._text[span[0] - 1]) % 2 == 1
        if value[:1] in " ,)]}+;.%" and closes_a_string:
            return None
        if re.match(r"""["'] ?[+.]""", value):
            return None
        is_given = sign["assigned"] or sign["pair"] or sign["element"] or sign["fallback"]
        is_said = sign["said"] and not quoted["ticked"] and not is_ordinary(value)
        is_literal = bool(is_given or is_said or self._is_flag or self._is_handed_over())
        return span if self._is_secret(value, is_literal, is_bare=False) else None

    def _is_handed_over(self) -> bool:
        """As a setting's default, to a setter, or for a comparison."""
        beside = self._sign["beside"] or ""
        if beside.startswith(","):
            call = r"""(?i)(?:get|env|fetch|set|put|config|define|fill)\w*\(\s*["'#]+$"""
            return re.search(call, self._before[-60:]) is not None
        if beside == "(":
            setter = r"(?i)(?:\.|(?:\b|_)(?:set|with|check|verify|hash)_?)pass\w+$"
            return re.search(setter, self._name) is not None
        return bool(beside) and not self._sign["closed"] and "typeof" not in self._before[-12:]

    def _bare(self) -> Span | None:
        text, start = self._text, self._start
        # Judging a bounded start keeps `key=key=key=...` linear.
        word = text[start : word_end(text, start, self._lead + self._sign[0], _LONGEST_BARE)]
        value, is_literal = self._extent(word)
        if not self._is_secret(value, is_literal and not self._takes_a_name, is_bare=True):
            return None
        if is_reference(word, is_bare=True) or fixed(_OTHER_CODE).match(word):
            return None
        is_cut = len(value) == _LONGEST_BARE
        return start, word_end(text, start, self._lead) if is_cut else start + len(value)

    def _extent(self, word: str) -> tuple[str, bool]:
        """The value within the word, and whether nothing but a literal can stand there."""
        sign, text, before = self._sign, self._text, self._before
        end = self._start + len(word)
        ends_line = _LINE_END.match(text, end) is not None
        in_list = word.endswith((",", ";")) or _CLOSES_A_LIST.match(text, end) is not None
        if sign["fallback"]:
            return word.partition("}")[0], True
        if sign["element"]:
            return word.partition("</")[0], True
        if self._opens_yaml() and sign["gap"]:
            if self._is_variable and not ends_line:  # a passphrase
                line = text[self._start : self._start + _LONGEST_BARE].splitlines()[0]
                if re.fullmatch(r"[\w -]+", line := line.partition(" #")[0].rstrip()):
                    return line, True
            is_code = fixed(_TYPE).fullmatch(word) or (in_list and fixed(_VARIABLE).fullmatch(word))
            if ends_line and not is_code:
                return word, True
        elif self._is_flag or sign["pair"] or (self._is_variable and self._is_tight):
            return word.removesuffix(";"), not re.fullmatch(r"[A-Za-z_.]+,", word)
        elif self._is_tight and not sign["closed"]:
            if before.endswith(("?", "&", ";")):
                between = before[-1].replace("?", "&")
                return re.split(rf"{between}(?:\w[\w ]*=|$)", word)[0].removesuffix(")"), True
            is_argument = fixed(r"(?:[(,]|\b(?:var|let|const)) *$").search(before[-40:])
            if not (is_argument or (in_list and not before.strip()) or "self." in self._name):
                is_first = before.endswith(('"', "'"))
                return re.split(r"[;&]\w[\w ]*=", word)[0] if is_first else word, True
        elif sign["assigned"] == "=" and before in ("", "+") and ends_line and not in_list:
            return word, not fixed(rf"(?i)[\w.]*?(?:{SECRET_WORD})\w*$|[(\[{{\\]").match(word)
        value = re.split(r"""["'`\\]""" if sign["said"] else r"""["'`\\,;&)\]}<]""", word)[0]
        value = value.rstrip(",;)]}.?:")
        if fixed(_EXPRESSION).match(value):
            is_token = len(value) >= 20 and not re.search(r"[(\[{]", value) and is_generated(value)
            return value if is_token else "", False
        return value, bool(sign["said"]) and self._is_confided(value)

    def _is_confided(self, value: str) -> bool:
        """`my password is swordfish.`, but not `my password is expired` or `... is too short`."""
        is_mine = fixed(r"(?i)\b(?:my|our) (?:\w++ )?$").search(self._lead[-40:])
        goes_on = self._text.startswith(" ", self._start + len(value))
        return bool(is_mine) and not (
            goes_on or value.endswith(("ed", "ing")) or is_ordinary(value)
        )

    def _is_working_directory(self, value: str) -> bool:
        """After a semicolon, as in a connection string, `PWD` is a password."""
        is_named = self._name.lower() in ("pwd", "oldpwd") and not self._before.endswith(";")
        return is_named and bool(re.fullmatch(r"/[a-z][\w./-]*", value)) and not is_generated(value)

    def _is_secret(self, value: str, is_literal: bool, is_bare: bool) -> bool:
        """Its looks are judged first: that is quicker, and most values fail there."""
        return self._looks_secret(value, is_literal, is_bare) and not (
            is_reference(value, is_bare=is_bare) or self._is_working_directory(value)
        )

    def _looks_secret(self, value: str, is_literal: bool, is_bare: bool) -> bool:
        if self._kind is _Name.KEY:
            is_opaque = re.fullmatch(r"[\w+/=-]{24,}", value)
            return bool(is_opaque) and is_generated(value) and not is_hash(value)
        if self._kind is _Name.TOKEN:
            return looks_like_token(value)
        if not is_literal:
            return looks_like_password(value) if is_bare else looks_like_token(value)
        plain, name = (re.sub(r"^x-|[\W_]", "", one.lower()) for one in (value, self._name))
        repeats_name = plain == name or (not self._is_variable and len(plain) > 3 and plain in name)
        names_variable = fixed(rf"(?:[A-Z]++_|(?!))++(?i:{SECRET_WORD})[A-Z_]*+").fullmatch(value)
        is_message = " " in value and fixed(_MESSAGE).search(value)
        is_word = len(value) < 3 or fixed(r"--?[a-z-]{1,30}|[~^]?\d+\.\d+\.\d+").fullmatch(value)
        is_prose = self._sign["spaced"] and is_ordinary(value)
        return not (repeats_name or names_variable or is_message or is_word or is_prose)
