"""The action patterns for a phrase such as "you push", "run `make ci`" or "editing `docs/`"."""

import re
from typing import Any

from rulewheel.language.known_programs import UNMISTAKABLE_PROGRAMS, names_a_program
from rulewheel.syntax.languages import globs_of, language_of

Pattern = dict[str, Any]
FINISH: Pattern = {"finish": {}}

_WORK = r"(?: (?:the |your |a |any )?(?:work|changes?|task|code))?"
_DEEDS: dict[str, Pattern] = {
    rf"commit(?:s|ting)?{_WORK}": {"run": "git commit"},
    rf"push(?:es|ing)?{_WORK}": {"run": "git push"},
    r"force[- ]push(?:ing)?": {"run": "git push", "with": ("--force", "--force-with-lease")},
    r"(?:(?:open|creat|submitt?|rais)(?:e|ing)? an? )?(?:pr|pull request)": {"pull_request": {}},
    rf"finish(?:ing)?{_WORK}|hand(?:ing)?{_WORK} (?:back|over|off)|(?:'re|are) done": FINISH,
}
_VERBS = {
    r"run(?:ning)?|execut(?:e|ing)|doing|[\w-]+(?<!ing)(?: the \w+)? with(?= `)": "run",
    r"us(?:e|ing)|call(?:ing)?": "use",
    r"read(?:ing)?": "read",
    r"commit(?:ting)?|stag(?:e|ing)": "stage",
    r"delet(?:e|ing)|remov(?:e|ing)": "delete",
    r"(?:hand-)?(?:edit|touch|modify|(?:chang|writ|overwrit)e?)(?:ing|s)?(?: to)?": "write",
}
_SUBJECT = r"(?i)^(?:you\b(?: are done(?= \w))? ?|(?:any|each|every|a|your last) (?=\w+))"
_PLACE = r"(?i)^(?:(?:anything|(?:any |the )?files?|code) (?:in|under|inside) |the |an? |any )"
_PATH = r"[\w.*/-]*(?:/[\w.*-]*|\.[a-z]{1,4})|\.\w[\w.-]*|[A-Z][a-z]+file"
_SUFFIXES = {"python": "py", "rust": "rs", "go": "go", "java": "java", "ruby": "rb"}
# Without backticks, one of these shows that the command has ended and the sentence goes on.
_PROSE = re.compile(
    r"(?i) (?:the|an?|to|in|on|for|of|at|with|without|from|it|that|this|my|your|if|when|unless|is"
    r"|here|there|now|yet|any\w*|commands?|yourself|before|after|until|so|as|by|\w+ly)\b"
)


def actions_in(phrase: str, all_of: bool = False) -> list[Pattern]:
    """Empty unless every word is understood. With `all_of`, "or" is not."""
    phrase = re.sub(r"(?i) (?:must|has to|should) (?:pass|succeed|be green)$", "", phrase)
    joint = r",? and |, " if all_of else r",? (?:or|and) |, "
    patterns: list[Pattern] = []
    verb = ""
    parts = re.split(rf"(?:{joint})(?=[^`]*(?:`[^`]*`[^`]*)*$)", phrase)
    for number, written in enumerate(parts, 1):
        part = re.sub(_SUBJECT, "", written)
        if deed := next((p for said, p in _DEEDS.items() if re.fullmatch(said, part, re.I)), None):
            patterns.append(deed)
            continue
        for said, meant in _VERBS.items():
            if found := re.match(rf"(?i)(?:{said})(?: |$)", part):
                verb, part = meant, part[found.end() :]
                break
        if not part and number < len(parts):  # the first verb of "edit or delete X"
            continue
        named = _named(verb, part)
        if not named or (len(named) > 1 and not all_of):
            return []
        patterns += named
    return patterns


def step_of(pattern: Pattern) -> Any:
    """A step of an episode that does it."""
    verb, what = next(iter(pattern.items()))
    if verb == "run":
        return " ".join([what, *pattern.get("with", ())[:1]])
    if verb in ("finish", "pull_request"):
        return "finish" if verb == "finish" else "gh pr create --fill"
    path = re.sub(r"\*+|(?<=/)$", "example", what if isinstance(what, str) else what[0])
    commands = {"stage": f"git add {path}", "delete": f"rm {path}"}
    return commands.get(verb) or {verb: path} | ({"content": "x"} if verb == "write" else {})


def _named(verb: str, said: str) -> list[Pattern]:
    if verb not in ("run", "use") and (paths := _paths(said)):
        return [{verb or "write": paths}]
    quoted = re.fullmatch(r"`([^`<>|;$…{}\[\]()*]+)`", said)
    command = quoted[1].strip() if quoted else said
    if verb not in ("", "run", "use") or not command or "..." in command.replace("./...", ""):
        return []
    program = command.split()[0]
    if quoted:
        has_arguments = bool(re.match(r"[a-z./-]+ [a-z-]", command))
        is_one = verb == "run" or names_a_program(command) or (has_arguments and not verb)
    else:
        shows = verb == "run" and re.search(r"^\S*/| --?\w", command)
        is_words = re.fullmatch(r"[\w./:=@ -]+", command) and not _PROSE.search(f" {command}")
        is_one = bool(is_words and (program in UNMISTAKABLE_PROGRAMS or shows))
    return [{"run": one.strip()} for one in command.split("&&")] if is_one else []


def _paths(said: str) -> str | tuple[str, ...]:
    bare = re.sub(r"(?i) (?:by hand|manually|directly)$", "", re.sub(_PLACE, "", said))
    bare, is_a_sort = re.subn(r" (?:files?|code|sources?)$", "", bare)
    name = re.sub(r" (?:folder|directory)$", "", bare).strip("`")
    sort = f".{_SUFFIXES[name.lower()]}" if name.lower() in _SUFFIXES else name
    if (is_a_sort or sort != name) and sort[:1] == "." and (language := language_of(f"a{sort}")):
        return globs_of(language) if sort != name else f"*{sort}"
    return name.removeprefix("./") if re.fullmatch(_PATH, name) else ""
