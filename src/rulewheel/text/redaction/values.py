"""Where a value ends, what it looks like, and whether it only refers to a secret."""

import re

from rulewheel.text.fixed_pattern import fixed

REDACTED = "REDACTED"
Span = tuple[int, int]

SECRET_WORD = r"pass(?:word|wd|phrase|wort)?|pwd?|secret|token|key|auth(?:orization)?|credentials?"
_QUOTED = r"""(?x)[bruN]?(?: \\"(?P<escaped>[^"\\\n]*+)\\" | \"{3}(?P<triple>[^"\n]*+)\"{3}
    | "(?P<double>(?:[^"\\\n]|\\.|(?!))*+)" | '(?P<single>(?:[^'\\\n]|\\.|''|(?!))*+)'
    | `(?P<ticked>[^`\n]*+)` | [“‘](?P<curly>[^“”‘’\n]*+)[”’] )(?!\w)"""
# As a person would spell it, which a random string hardly ever is.
_NAME = (
    r"(?:[A-Z_]{2,}+\d{0,2}+(?:_[A-Z0-9]++|(?!))*+"
    r"|_*+(?:[A-Z]?[a-z]{2,}+\d?+_*+|(?!))++(?:[A-Z]{2,}+)?)"
)
_FILLED_IN = (
    rf"\$\{{\{{?[ \w.][^{{}}]*+\}}\}}?|\$\([a-z./][\w./-]*+(?: [^()]*+)?\)|\{{\{{[^{{}}]*+\}}\}}"
    rf"""|(?<![A-Za-z0-9])\#?\{{(?:{_NAME}|\w?)(?:[.\[(!:][\w.\[\]()'"!:]*+)?\}}|%\(\w++\)s"""
)
_PLACEHOLDER = rf"""(?x){REDACTED} | (?:[\w.:/@ -]*+(?:{_FILLED_IN})|(?!))++[\w.:/@ -]*+
    | \$(?:env:)?(?:{_NAME}|\d)(?:->\w++)? | %{_NAME}% | %[srvq] | \$\d
    | (?:\$\{{\{{?|\{{\{{-?|\$\()(?:\.?{_NAME}(?:\.\w++|:[-?]\w*+|(?!))*+)?
    | \{{(?:{_NAME}\.?|(?!))*+[\[(]?
    | <[A-Za-z][A-Za-z _-]*+> | \[[A-Za-z ]*+\] | (.)\1*+ | [\W_]{{0,4}}
    | [\w-]{{0,12}}(?:\.\.\.|…) | (?i:your)[-_ ][A-Za-z _-]*+ | !(?:secret|vault|Ref|Sub|env)
    | (?:[a-z]{{2,12}}://|(?:~|\.\.?)/|/(?:home|Users|root|run|etc|var|tmp|usr|opt|mnt|dev|path)\b
         | [A-Z]:\\)[\w./\\:~-]*+"""
_EXPRESSION = rf"""[*&!@]?(?:
      (?:(?:{_NAME}|[a-z])(?:\??\.|::|->)|(?!))*+{_NAME}(?:!?[(\[]|<(?={_NAME}[>,]))
        (?:$|[)\]][.,;)]?$|[)\]]\.{_NAME}|["'][\w ./:-]*+(?:["'][,)\]]|$)
          |:?{_NAME}(?:$|[,.=(\[)\]>]))
    | (?:self|this|os|process|env|settings|config|conf|cfg|args|opts|options|req|request|var|local)
      (?:\??\.\w++|(?!))++[!,;)]*+$
    | (?:\w++(?:\??\.|::|->)|(?!))++\w*?(?i:{SECRET_WORD})[A-Za-z_]*+[!,;)]*+$ )"""
_NO_VALUE = r"""(?ix) none|null|nil|undefined|true|false|yes|no|on|off|empty|unset|required|optional
    | str|string|text|bytes?\d*|bool|boolean|u?int\d*|number|any|object|unknown|char|varchar
    | new|await|lambda|function|inherit|include"""
_ORDINARY_WORD = r"""(?ix) not|blank|default
    | base\d\d|sha-?\d+|md5|utf-?\d+|bcrypt|argon2\w*|pbkdf2\w*|oauth2?
    | [hre]s\d{3}|ed25519|u?int\d+\w*|value|val|input|data|arg|args|self|this|env|stdin|prompt
    | hidden|pass|pw|pwd|passwd|password|passphrase|secret|token|key
    | the|an?|and|or|to|in|is|if|for|from|with|as|on|of|flag|option|argument|parameter|here
    | wrong|right|correct|incorrect|invalid|valid|bad|weak|strong|short|long|fine|ok|safe|set
    | gone|old|lost|broken|visible|public|private|different|there"""
_SYLLABLE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_CODE = r"""[*&!@]?(?:[\w.,:=()\[\]<>"'/ -]|\?\.)*[\w,()\[\]>"'][!;]?"""
_HASH = r"(?i)[0-9a-f]{40}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_VARIABLE = r"(?i)_|(?:pass(?:word|wd)?|pwd?|secret|token|key|arg|param)\d$"
_LONGEST_JUDGED = 512


def is_reference(value: str, *, is_bare: bool = False) -> bool:
    """It says where a secret is, or that there is none. Only a bare value can be code."""
    value = value[:_LONGEST_JUDGED]
    if fixed(_PLACEHOLDER).fullmatch(value) or fixed(_NO_VALUE).fullmatch(value):
        return True
    is_code = fixed(_CODE).fullmatch(value)
    return bool(is_bare and is_code) and fixed(_EXPRESSION, re.VERBOSE).match(value) is not None


def is_ordinary(value: str) -> bool:
    return bool(fixed(_ORDINARY_WORD).fullmatch(value) or fixed(_NO_VALUE).fullmatch(value))


def is_hash(value: str) -> bool:
    """A git hash, a digest or a UUID."""
    return bool(fixed(_HASH).search(value))


def is_generated(value: str) -> bool:
    """Whether letters, digits and cases alternate more often than they do in any name."""
    for run in re.findall(r"[A-Za-z0-9]{8,}", value[:_LONGEST_JUDGED]):
        parts = fixed(_SYLLABLE).findall(run)
        if len(parts) >= 5 and len(run) < 3.3 * len(parts):
            return True
        if len(run) >= 20 and (len(parts) <= 2 or sum(map(str.isdigit, run)) >= 5):
            return True
    return False


def looks_like_token(value: str) -> bool:
    if len(value) < 8 or len(value.split()) > 1 or is_ordinary(value):
        return False
    has_letters_and_digits = sum(map(str.isdigit, value)) >= 3 and value.lower() != value.upper()
    is_address = "." in value or ":" in value
    return (has_letters_and_digits and not is_address) or is_generated(value)


def looks_like_password(value: str) -> bool:
    """For a bare word that could as well be a variable, or the next word of a sentence."""
    if len(value) < 6 or is_ordinary(value):
        return False
    if fixed(r"\w[!@#$%^&]|[@#]\w").search(value.removesuffix("!")) or looks_like_token(value):
        return True
    is_variable = fixed(_VARIABLE).search(value)
    return not is_variable and any(map(str.isdigit, value))


def quoted_at(text: str, start: int) -> re.Match[str] | None:
    """Its last group is what the quotes enclose."""
    return fixed(_QUOTED).match(text, start)


def lead_of(text: str, at: int) -> str:
    """What stands before it on its line, within reason."""
    return text[max(0, at - 200) : at].rpartition("\n")[2]


def word_end(text: str, start: int, lead: str, limit: int | None = None) -> int:
    """At a space. Within a string, also at the string's end or at an escape."""
    if opening := re.search("[\"'`]", lead):
        outside = fixed(r"""(?<=[A-Za-z]{2})'(?=[a-z]{1,2} )|(["'`]).*?\1""").sub("", lead)
        opening = re.search("[\"'`]", outside)
    word = re.compile(rf"[^\s\\{opening[0]}]*+" if opening else r"\S*+")
    found = word.match(text, start, len(text) if limit is None else start + limit)
    return found.end() if found else start
