"""What to run in a program's place. People say "use uv", and `uv install` is no command."""

from rulewheel.language.known_programs import PROGRAMS

# Programs that take one another's everyday arguments.
_ALIKE = [
    set(group.split())
    for group in (
        "npm pnpm yarn bun",
        "npx pnpx bunx",
        "node bun tsx ts-node",
        "pip pip3",
        "conda mamba",
        "python python3 py",
        "cat bat",
        "ls eza",
        "docker podman",
        "terraform tofu",
        "make just",
        "gradle ./gradlew",
        "mvn ./mvnw",
        "apt apt-get",
        "sh bash zsh",
    )
]
_SPELLED_OUT = {
    ("pip", "uv"): "uv pip",
    ("pip3", "uv"): "uv pip",
    ("npx", "pnpm"): "pnpm dlx",
    ("npx", "yarn"): "yarn dlx",
    ("npx", "bun"): "bunx",
    ("docker-compose", "docker"): "docker compose",
    ("black", "ruff"): "ruff format",
    ("flake8", "ruff"): "ruff check",
    **{
        (program, runner): f"{runner} run {program}"
        for program in ("python", "python3", "pytest")
        for runner in ("uv", "poetry", "pipenv", "pdm")
    },
}


def substitute(old: str, new: str) -> str | None:
    """None where the two are known to take different arguments. Any other pair stands as said."""
    if not {old, new} <= PROGRAMS or any({old, new} <= group for group in _ALIKE):
        return new
    return _SPELLED_OUT.get((old, new))
