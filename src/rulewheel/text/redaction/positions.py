"""Credentials that their position gives away, whatever they look like."""

import re
from collections.abc import Iterator

from rulewheel.text.fixed_pattern import fixed
from rulewheel.text.redaction.values import (
    SECRET_WORD,
    Span,
    is_generated,
    is_ordinary,
    is_reference,
    lead_of,
    looks_like_token,
    quoted_at,
    word_end,
)

_OPTIONS = r"[ ](?:[^\n|;&]{0,200}?[ ])?"
_ARGUMENT = r"""\s*+(?:"[^"\n]{0,200}+"|'[^'\n]{0,200}+'|[^,()\n"']{1,80}+)\s*+,\s*+"""
_STRING = r"""(?=[bN]?["'`]|\\")"""
# By the words that a text must hold, in lower case: what stands just before a secret.
_PLACES = {
    "identified": rf"""IDENTIFIED(?:[ ]WITH[ ]\S{{1,40}})?[ ]BY[ ](?!PASSWORD)
        | (?i:identified(?:[ ]with[ ]\S{{1,40}})?[ ]by(?:[ ]password)?)\s++{_STRING}""",
    "password": r"""(?:\bPASSWORD|(?i:\b(?:with|encrypted|login|user[ ]\S{1,40})[ ]password))
        [ ](?=[N]?') | \blogin\s++\S{1,80}+\s++password[ ]""",
    "-cli": rf"\b(?:redis|valkey|keydb)-cli{_OPTIONS}-a[ ]",
    "requirepass masterauth": r"\b(?:requirepass|masterauth)[ ]",
    "mysql mariadb": rf"\b(?:mysql|mariadb)(?:-?dump|admin|sh)?{_OPTIONS}-p(?=\S)",
    "sshpass mongo login twine": rf"""\b(?:sshpass[ ]|(?:mongo(?:sh|dump|restore|export|import)?
        | twine | (?:docker|podman|az|oc|registry|skopeo)[ ]login){_OPTIONS})-p[ ]?(?=[^\s-])""",
    "sqlcmd zip mosquitto": rf"\b(?:sqlcmd|(?:un)?zip|mosquitto_[ps]ub){_OPTIONS}-P[ ]",
    "ldap": rf"\bldap[a-z]{{3,8}}{_OPTIONS}-w[ ]",
    "curl": rf"""\bcurl{_OPTIONS}(?:-u[ ]?|--user[ =])["']?[^\s:"']{{1,128}}+:""",
    "pass: storepass keypass": r"-pass(?:in|out|word)?[ ]pass:|[ ]-[a-z]{0,4}(?:store|key)pass[ ]",
    "rabbitmqctl": r"\brabbitmqctl[ ](?:add_user|change_password)[ ]\S{1,80}+[ ]",
    "neo4j_auth": r"""\bNEO4J_AUTH["']?[=:][ ]?["']?\w{1,80}+/""",
    "htpasswd": r"\bhtpasswd[ ]-[a-zA-Z]*b[a-zA-Z]*[ ]\S{1,200}+[ ]\S{1,80}+[ ]",
    "secret": rf"\bsecret[ ]set{_OPTIONS}(?:-b|--body)[ =] | --from-literal[ =][\w.-]{{1,80}}+=",
    "set env": rf"""(?:\b(?:config(?:ure)?[ ]set|setenv|setx)|(?<![^\n])ENV)
        [ ]\S{{0,120}}?(?i:{SECRET_WORD})[ ](?!=)""",
    "password-stdin chpasswd sudo": r"""\b(?:echo(?:[ ]-n)?|printf)[ ]
        (?=[^\n]{1,200}?\|[^\n|]{0,200}?(?:--password-stdin|chpasswd|sudo[ ]-S))""",
    "login log_in auth credential signin sign_in bind userpassword": rf"""
        (?:(?i:log_?in|authenticate|(?<!plain)auth|credentials?|sign_?in\w{{0,30}})
           | simple_bind_s | UserPassword)(?:[ ]?=[ ]?)?\({_ARGUMENT}{_STRING}""",
    "connect plainauth pdo mysqli": rf"""
        \b(?:getConnection|PlainAuth|mysqli(?:_connect)?|PDO)\((?:{_ARGUMENT}){{2}}{_STRING}""",
    "authorization": r"""(?i:authorization)[\\"'\]]{0,3}+[ ]?[:=,][ ]{0,3}+[\\"'`]{0,2}+
        (?i:bearer|basic|token|bot)[ ](?![A-Z_]++\b|[a-z]++[_-](?:token|key)\b)""",
}
SECRET_FILE = (
    r"(?:\.env(?!\.(?:example|sample|template|dist))(?:\.[\w.]{1,30}+|rc)?|\.(?:npm|net|pypi)rc"
    r"|\.pgpass|credentials(?:\.\w{1,4}+)?|secrets?\.(?:ya?ml|json|toml|txt)|\.(?:tfvars|key))"
)
_SETTING = r"""(?m)^[ \t+-]*+(?:export[ ])?
    (?:["']?[A-Za-z_][\w.-]*+["']?[ ]?[=:](?![=\r\n]|\Z)[ ]?)?
    (?P<quote>["']?)(?P<value>[^\r\n]*?)(?P=quote),?\r?$"""


def credentials(text: str) -> Iterator[Span]:
    lower = text.lower()
    for words, place in _PLACES.items():
        if any(map(lower.__contains__, words.split())):
            yield from _after(place, text)
    if "@" in text:
        yield from _in_addresses(text)
    if "earer " in text:
        bearers = fixed(r"\b[Bb]earer ([\w.~+/=-]*[\w=])").finditer(text)
        yield from (one.span(1) for one in bearers if looks_like_token(one[1]))
    if "cookie: " in lower:
        for header in fixed(r"(?i)\bcookie: [^\n\"'`]*+").finditer(text):
            pairs = fixed(r"=([^\s;]{12,}+)").finditer(text, *header.span())
            yield from (one.span(1) for one in pairs if looks_like_token(one[1]))
    if "kind: secret" in lower:  # of Kubernetes
        blocks = fixed(r"(?m)^[+ ]?(?:stringD|d)ata:\r?\n((?:[+-]? .*\n?|(?!))++)")
        for data in blocks.finditer(text):
            kinds = re.findall(r"kind: (\w+)", text[max(0, data.start() - 1000) : data.start()])
            yield from _settings_in(text, *data.span(1)) if kinds[-1:] == ["Secret"] else ()


def written_to_secret_files(text: str) -> Iterator[Span]:
    """A here-document, or an `echo`, that a command writes to a file such as `.env`."""
    if not ((">" in text or "tee " in text) and fixed(r"<<|echo |printf ").search(text)):
        return
    target = rf"""(?:>|\btee(?: -a)?) ?["']?[^\s"'<>]{{0,200}}?{SECRET_FILE}(?![\w.])"""
    position = 0
    while found := fixed(target).search(text, position):
        lead = lead_of(text, found.start())
        start, end = found.start() - len(lead), text.find("\n", found.end(), found.end() + 200)
        position = found.end()
        if end > 0 and (opening := fixed(r"""<<-? ?["'\\]?(\w+)""").search(text[start:end])):
            closing = re.compile(rf"(?m)^[ \t]*+{opening[1]}\b").search(text, end)
            position = closing.start() if closing else len(text)
            yield from _settings_in(text, end + 1, position)
        elif said := fixed(r"""\b(?:echo(?: -\w)?|printf) (["']?)(.+?)\1[ |>]*$""").search(lead):
            spans = _settings_in(said[2], 0, len(said[2]))
            yield from ((start + said.start(2) + a, start + said.start(2) + b) for a, b in spans)


def in_secret_file(path: str, text: str) -> Iterator[Span]:
    if fixed(rf"{SECRET_FILE}$").search(path):
        yield from _settings_in(text, 0, len(text))


def _settings_in(text: str, start: int, end: int) -> Iterator[Span]:
    """Every value, and every line that names nothing."""
    for line in fixed(_SETTING, re.VERBOSE).finditer(text, start, end):
        if not (is_reference(line["value"]) or re.fullmatch(r"\s*\w+[=:]\s*", line[0])):
            yield line.span("value")


def _after(place: str, text: str) -> Iterator[Span]:
    position, pattern = 0, fixed(place, re.VERBOSE)
    while found := pattern.search(text, position):
        start = found.end()
        if quoted := quoted_at(text, start):
            start, position = quoted.span(quoted.lastgroup or 0)
        else:
            position = word_end(text, start, lead_of(text, start))
            position -= text.endswith(";", start, position)
        value = text[start:position]
        if not (is_reference(value, is_bare=not quoted) or is_ordinary(value)):
            yield start, position


def _in_addresses(text: str) -> Iterator[Span]:
    """`scheme://user:PASSWORD@host`, `scheme://TOKEN@host` and `user:PASSWORD@tcp(host)`."""
    for found in fixed(r"""://([^\s:/@"'<>]{0,256}+(?:@[\w.-]{1,80}+(?=:))?)([:@])""").finditer(
        text
    ):
        start, lead = found.end(), lead_of(text, found.start())
        if found[2] == "@":
            yield from [found.span(1)] * (len(found[1]) >= 20 and looks_like_token(found[1]))
            continue
        value, _, host = text[start : word_end(text, start, lead, 512)].rpartition("@")
        is_port = re.match(r"\d{1,5}[/,?#]", value) and (
            "://" in value or (lead.endswith(("http", "https")) and not is_generated(value))
        )
        if host and not (is_port or is_reference(value) or is_ordinary(value)):
            yield start, start + len(value)
    if "@tcp" in text or "@unix" in text:
        for found in fixed(r"@(?:tcp[46]?|unix)\(").finditer(text):
            word = lead_of(text, found.start()).rpartition(" ")[2]
            if not is_reference(value := re.sub(r"^(?:\W*\w+://(?=[\w.-]+:))?[^:]*:?", "", word)):
                yield found.start() - len(value), found.start()
