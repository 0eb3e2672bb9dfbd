"""Which grammar reads which file."""

from posixpath import splitext

from rulewheel.text.fixed_pattern import fixed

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
# Rules are not learned from such files, but hold in them.
RARE_EXTENSIONS = {
    **dict.fromkeys((".pyw", ".wsgi"), "python"),
    **dict.fromkeys((".rake", ".gemspec", ".ru"), "ruby"),
    **dict.fromkeys((".hxx", ".c++", ".ipp"), "cpp"),
}
# Files that hold code within something else, with the languages that are usual there.
HOSTS: dict[str, tuple[str, ...]] = {
    ".ipynb": ("python",),
    **dict.fromkeys((".vue", ".svelte", ".astro"), ("typescript", "javascript")),
    **dict.fromkeys((".html", ".htm"), ("javascript",)),
}
_INTERPRETERS = {
    **dict.fromkeys(("python", "pypy", "uv"), "python"),
    **dict.fromkeys(("sh", "bash", "dash", "ksh", "zsh"), "bash"),
    **dict.fromkeys(("node", "nodejs"), "javascript"),
    **dict.fromkeys(("deno", "bun", "tsx", "ts-node"), "typescript"),
    **{name: name for name in ("ruby", "php", "lua", "elixir")},
}
_SHEBANG = fixed(r"\ufeff?#![^\n]{0,250}")


def language_in(path: str, text: str) -> str | None:
    """For checking: also by a rare extension, or by the interpreter that the first line names."""
    if known := language_of(path) or RARE_EXTENSIONS.get(_extension(path)):
        return known
    line = found[0].partition("#!")[2] if (found := _SHEBANG.match(text)) else ""
    programs = (word.rpartition("/")[2].rstrip("0123456789.") for word in line.split())
    return next((_INTERPRETERS[name] for name in programs if name in _INTERPRETERS), None)


def language_of(path: str) -> str | None:
    return _BY_EXTENSION.get(_extension(path))


def _extension(path: str) -> str:
    return splitext(path.rstrip("/"))[1].lower()


def family_of(language: str) -> str:
    """Dialects of one family share their lessons and their checks."""
    return _DIALECTS.get(language, language)


def globs_of(language: str) -> tuple[str, ...]:
    """The scope that covers a language. TypeScript is one language, with JSX or without."""
    names = ("typescript", "tsx") if language in _DIALECTS else (language,)
    return tuple(f"*{suffix}" for name in names for suffix in EXTENSIONS[name])
