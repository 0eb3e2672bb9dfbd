"""Whether a rule's new words, put before a command's arguments, still do what the command did."""

from rulewheel.actions.package_managers import MANAGERS, meaning_of, spelled
from rulewheel.text.fixed_pattern import fixed

Words = tuple[str, ...]

# Other names of one program.
_ALIASES = {"python3": "python", "pip3": "pip", "gradlew": "gradle", "mvnw": "mvn", "vim": "vi"}
_DROP_INS = {
    ("docker-compose", "docker compose"),
    ("docker compose", "docker-compose"),
    ("egrep", "grep -E"),
    ("fgrep", "grep -F"),
    ("terraform", "tofu"),
    ("conda", "mamba"),
}
_PIP_INSTALL = "-r -e -c -U -q --requirement --editable --upgrade --quiet --no-deps --no-cache-dir"
# These take the same operands, and of the options only the ones named.
_SHARED_OPTIONS = {
    ("pip install", "uv pip install"): _PIP_INSTALL,
    **{(f"pip {v}", f"uv pip {v}"): "" for v in ("uninstall", "list", "show", "freeze", "check")},
    **{("pip install", f"{tool} add"): "" for tool in ("uv", "poetry", "pdm")},
    **{("pip uninstall", f"{tool} remove"): "" for tool in ("uv", "poetry", "pdm")},
    **{(f"apt-get {v}", f"apt {v}"): "-y" for v in ("install", "remove", "update")},
    **{(f"apt {v}", f"apt-get {v}"): "-y" for v in ("install", "remove", "update")},
    **{
        (f"docker {verb}", f"podman {verb}"): "-a -d -e -f -i -it -p -t -v --name --rm"
        for verb in "build exec images logs ps pull push rm run stop".split()
    },
    ("black", "ruff format"): "--check --diff",
    ("flake8", "ruff check"): "",
    ("cat", "bat"): "",
    ("ls", "eza"): "-a -l -la -al",
    **{(f"rm{option}", "trash"): "" for option in ("", " -r", " -R", " -rf")},
}
# These hand all that follows to the program or script that they are given, if it ends so.
_RUNNERS = {("npx", "bunx"): "", ("python", "uv run"): ".py", ("ts-node", "tsx"): ".ts"}
# Alone, these only print their help.
_NEED_A_VERB = {(tool,) for tool in ("uv", "poetry", "pdm", "pipenv", "hatch", "ruff")}
_USUAL_SCRIPTS = ("test", "start", "build", "dev", "lint", "format", "typecheck")
_EXPANDS = fixed(r"[$`]")
_LITERAL = fixed(r"""["']?\w[\w -]*["']?""")


class Swap:
    """`head` can stand in the place of the rule's old words, with the arguments as they are.

    Failing that, `suggestion` may be a whole command that does the same with other arguments.
    """

    def __init__(self, head: Words = (), suggestion: Words = ()) -> None:
        self.head = head
        self.suggestion = suggestion


def swap_for(old: Words, new: Words, arguments: Words) -> Swap:
    """`arguments` are the words, as written, that follow `old` in the command."""
    if old[0] != new[0] and old[0] in MANAGERS and new[0] in MANAGERS:
        return _between_managers(old, new, arguments)
    if not arguments:  # the rule spells out this very command
        return Swap(() if len(old) == 1 and new in _NEED_A_VERB else new)
    if arguments == ("--version",) and len(old) == len(new) == 1:
        return Swap(new)
    if (_name(old[0]), new) == ("pip", ("uv",)) and len(old) == 1:
        new = ("uv", "pip")
    was, now = _plain(old), _plain(new)
    if now[0] == "uv" and "pip" in now:
        return Swap(new if _shares_options(was, now, arguments) else ())
    same = _keeps_the_program(was, now) or (" ".join(was), " ".join(now)) in _DROP_INS
    return Swap(new if same or _shares_options(was, now, arguments) else ())


def _between_managers(old: Words, new: Words, arguments: Words) -> Swap:
    if not arguments and old != ("yarn",) and new[1:] != ("add",):
        return Swap(new)
    # An expansion may hold options. Those of a script are passed on, whatever they are.
    own = arguments[: arguments.index("--")] if "--" in arguments else arguments
    if any(map(_EXPANDS.search, own)) or not (meaning := meaning_of(old + arguments)):
        return Swap()
    # Yarn and Bun also run a package's programs that way, and the others only its scripts.
    is_script = meaning[0] != "run" or meaning[2][0] in _USUAL_SCRIPTS or ":" in meaning[2][0]
    if old[0] in ("yarn", "bun") and new[0] in ("npm", "pnpm") and not is_script:
        return Swap()
    if meaning_of(new + arguments) == meaning:
        return Swap(new)
    # A rule that names the new verb has made its own choice, unless that cannot install.
    words = spelled(meaning, new[0]) if len(new) == 1 or meaning[0] in ("install", "add") else None
    if words and arguments and len(new) == 1 and words[-len(arguments) :] == arguments:
        return Swap(words[: -len(arguments)])
    return Swap(suggestion=words or ())


def _keeps_the_program(old: Words, new: Words) -> bool:
    """It is only wrapped, as by `uv run`, or unwrapped, or given other options."""
    if old[-len(new) :] == new:
        return True
    for start in range(len(new)):
        after = new[start + len(old) :]
        if new[start : start + len(old)] == old and "".join(after[:1])[:1] in ("", "-"):
            return True
    operands = [[word for word in side if not word.startswith("-")] for side in (old, new)]
    # As in `git checkout -b` and `git switch -c`, whose argument belongs to the option.
    both_open = old[0] == new[0] and old[-1].startswith("-") and new[-1].startswith("-")
    return operands[0] == operands[1] or both_open


def _shares_options(old: Words, new: Words, arguments: Words) -> bool:
    if any(map(_EXPANDS.search, arguments)):
        return False
    pair = " ".join(old), " ".join(new)
    if pair in _RUNNERS:
        return arguments[0].endswith(_RUNNERS[pair]) and not arguments[0].startswith("-")
    options = {word for word in arguments if word.startswith("-")}
    if pair == ("grep", "rg"):  # only a literal pattern means the same to both
        pattern = next((word for word in arguments if word not in options), "")
        return options <= {"-n", "-i", "-l", "-w", "-v", "-F"} and bool(_LITERAL.fullmatch(pattern))
    if pair not in _SHARED_OPTIONS:
        pair = f"{pair[0]} {arguments[0]}", f"{pair[1]} {arguments[0]}"
    if new[-1] == "add" and any(word.startswith((".", "/")) for word in arguments):
        return False  # a project cannot depend on itself
    return pair in _SHARED_OPTIONS and options.issubset(_SHARED_OPTIONS[pair].split())


def _plain(words: Words) -> Words:
    names = tuple(map(_name, words))
    return names[2:] if names[:3] == ("python", "-m", "pip") else names


def _name(word: str) -> str:
    name = word if word.startswith("-") else word.rpartition("/")[2]
    return _ALIASES.get(name, name or word)
