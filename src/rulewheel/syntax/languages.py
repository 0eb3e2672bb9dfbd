"""Which grammar reads which file."""

from pathlib import PurePosixPath

# Data and prose (YAML, JSON, Markdown) are left out on purpose: their lessons are in the
# words, which a grammar hides inside single nodes.
EXTENSIONS: dict[str, tuple[str, ...]] = {
    "bash": (".sh", ".bash"),
    "c": (".c", ".h"),
    "cpp": (".cpp", ".cc", ".cxx", ".hpp", ".hh"),
    "csharp": (".cs",),
    "css": (".css",),
    "dart": (".dart",),
    "elixir": (".ex", ".exs"),
    "go": (".go",),
    "haskell": (".hs",),
    "java": (".java",),
    "javascript": (".js", ".jsx", ".mjs", ".cjs"),
    "kotlin": (".kt", ".kts"),
    "lua": (".lua",),
    "php": (".php",),
    "python": (".py", ".pyi"),
    "ruby": (".rb",),
    "rust": (".rs",),
    "scala": (".scala",),
    "solidity": (".sol",),
    "swift": (".swift",),
    "tsx": (".tsx",),
    "typescript": (".ts", ".mts", ".cts"),
}
_BY_EXTENSION = {suffix: name for name, suffixes in EXTENSIONS.items() for suffix in suffixes}
_DIALECTS = {"typescript": "javascript", "tsx": "javascript"}


def language_of(path: str) -> str | None:
    return _BY_EXTENSION.get(PurePosixPath(path).suffix.lower())


def family_of(language: str) -> str:
    """Dialects of one family share their lessons and their checks."""
    return _DIALECTS.get(language, language)


def globs_of(language: str) -> tuple[str, ...]:
    """The scope that covers a language. TypeScript is one language, with JSX or without."""
    names = ("typescript", "tsx") if language in _DIALECTS else (language,)
    return tuple(f"*{suffix}" for name in names for suffix in EXTENSIONS[name])
