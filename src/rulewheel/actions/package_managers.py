"""What a command asks of npm, pnpm, Yarn or Bun, and how each of them spells that.

Only what holds for every version in use is here. Anything else has no known meaning.
"""

Words = tuple[str, ...]
# The action, its options, and its packages or its script with that one's arguments.
Meaning = tuple[str, Words, Words]
_Table = dict[str, tuple[str, Words]]

MANAGERS = ("npm", "pnpm", "yarn", "bun")
_BUT_YARN = ("npm", "pnpm", "bun")
_NPM_LIKE = ("npm", "pnpm")
_FROZEN = "--frozen-lockfile"
# By spelling: what it means, and who takes it so.
_VERBS: _Table = {
    "install": ("install", MANAGERS),
    "i": ("install", _BUT_YARN),
    "add": ("add", MANAGERS),
    "remove": ("remove", MANAGERS),
    "uninstall": ("remove", _BUT_YARN),
    "rm": ("remove", _BUT_YARN),
    "run": ("run", MANAGERS),
    "run-script": ("run", _NPM_LIKE),
    "list": ("list", _NPM_LIKE),
    "ls": ("list", _NPM_LIKE),
    **{verb: (verb, _BUT_YARN) for verb in ("publish", "outdated", "update")},
    **{verb: (verb, _NPM_LIKE) for verb in ("pack", "audit", "view", "whoami", "login", "root")},
}
_OPTIONS: _Table = {
    "-D": ("-D", MANAGERS),
    "--save-dev": ("-D", _NPM_LIKE),
    "--dev": ("-D", ("yarn", "bun")),
    "-E": ("-E", MANAGERS),
    "--save-exact": ("-E", _NPM_LIKE),
    "--exact": ("-E", ("yarn", "bun")),
    "-g": ("-g", _BUT_YARN),
    "--global": ("-g", _BUT_YARN),
    "--ignore-scripts": ("--ignore-scripts", _BUT_YARN),
    "--silent": ("--silent", _BUT_YARN),
    _FROZEN: (_FROZEN, ("pnpm", "yarn", "bun")),
}
_OPTIONS_OF = {
    "install": {"--ignore-scripts", "--silent", _FROZEN},
    "add": {"-D", "-E", "-g", "--ignore-scripts", "--silent"},
    "remove": {"-g"},
}
# `bun test` is Bun's own runner, and not the package's script.
_SCRIPTS: _Table = {
    "test": ("test", ("npm", "pnpm", "yarn")),
    "t": ("test", _NPM_LIKE),
    "start": ("start", ("npm", "pnpm", "yarn")),
}


def meaning_of(command: Words) -> Meaning | None:
    manager, *rest = ("yarn", "install") if command == ("yarn",) else command
    verb, arguments = "".join(rest[:1]), tuple(rest[1:])
    if verb in ("--version", "-v") and not arguments:
        return "--version", (), ()
    if (manager, verb, arguments) == ("npm", "ci", ()):
        return "install", (_FROZEN,), ()
    if script := _meant(_SCRIPTS, verb, manager):
        return _script(manager, (script, *arguments))
    action = _meant(_VERBS, verb, manager)
    if action == "run":
        return _script(manager, arguments)
    operands = tuple(word for word in arguments if not word.startswith("-"))
    options = [_meant(_OPTIONS, word, manager) for word in arguments if word.startswith("-")]
    if action == "install" and operands:
        action = "" if manager == "yarn" else "add"
    complete = operands or action not in ("add", "remove")
    if not (action and complete and _OPTIONS_OF.get(action, set()).issuperset(options)):
        return None
    return action, tuple(options), operands


def spelled(meaning: Meaning, manager: str) -> Words | None:
    action, options, operands = meaning
    if manager == "npm" and options == (_FROZEN,):
        return "npm", "ci"
    if manager == "npm" and action == "run" and operands[1:]:
        return "npm", "run", operands[0], "--", *operands[1:]
    command = (manager, action, *options, *operands)
    return command if meaning_of(command) == meaning else None


def _script(manager: str, words: Words) -> Meaning | None:
    """npm keeps the options before `--` for itself. The others pass all on, some even the `--`."""
    own = words[: words.index("--")] if "--" in words else words
    kept = own if manager == "npm" else own[:1]
    if not own or any(word.startswith("-") for word in kept) or (manager != "npm" and own != words):
        return None
    return "run", (), own + words[len(own) + 1 :]


def _meant(table: _Table, word: str, manager: str) -> str:
    meaning, managers = table.get(word, ("", ()))
    return meaning if manager in managers else ""
