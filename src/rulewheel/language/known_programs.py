"""Widely known programs, and the one in a command that another would replace."""

from itertools import takewhile

from rulewheel.actions.wrappers import heads_of, is_assignment
from rulewheel.syntax.shell import parse_script

# Each line holds programs that do the same job.
_RIVALS = [
    line.split()
    for line in """
    npm pnpm yarn bun deno
    npx pnpx bunx
    node bun deno tsx ts-node
    pip pip3 uv poetry pipenv conda mamba pdm
    pipx uvx
    python python3 py uv
    black ruff isort flake8 pylint
    mypy pyright
    pytest tox nox
    eslint prettier biome oxlint
    jest vitest mocha
    grep rg ack ag
    find fd
    cat bat
    ls eza
    rm trash
    sed sd awk
    curl wget
    docker podman docker-compose
    terraform tofu
    make just mise
    mvn gradle ./gradlew ./mvnw
    apt apt-get brew
    sh bash zsh
    git gh jj
    cargo
    go
    tsc
    helm kubectl
    """.strip().splitlines()
]
PROGRAMS = frozenset(program for rivals in _RIVALS for program in rivals)
# Those whose names are not also everyday words.
UNMISTAKABLE_PROGRAMS = PROGRAMS - {"black", "cat", "find", "go", "just", "make", "node", "trash"}


def names_a_program(term: str) -> bool:
    return term.lower().partition(" ")[0] in PROGRAMS


def names_rivals(words: set[str]) -> bool:
    """Two programs that do the same job."""
    return any(len(words & UNMISTAKABLE_PROGRAMS & set(group)) > 1 for group in _RIVALS)


def rival_in(command: str, wanted: str) -> str | None:
    """The start of the command that does the job of `wanted`, in as many words."""
    program, *arguments = wanted.split()
    rivals = {rival for group in _RIVALS if program.lower() in group for rival in group}
    for words in _simple_commands(command):
        if words[0] in rivals - {program.lower()}:
            return _start(words, 1 + bool(arguments))
    return None


def _start(words: list[str], most: int) -> str:
    return " ".join([words[0], *takewhile(str.isalpha, words[1:most])])


def _simple_commands(command: str) -> list[list[str]]:
    """Each from its program on. One that is substituted into another's word is left out."""
    commands, end = [], 0
    for words in parse_script(command).commands:
        if words[0].start >= end:
            texts, end = [word.text for word in words], words[-1].end
            commands.append(texts[max(head.place for head in heads_of(texts)) :])
    return [words for words in commands if not is_assignment(words[0])]
