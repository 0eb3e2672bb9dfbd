"""A change to a notebook or a component, as changes to the code in it."""

from pathlib import PurePosixPath

from rulewheel.checks.scope import in_scope
from rulewheel.domain.corrections import FileChange
from rulewheel.syntax.embedded_code import is_host, parts_of


def change_in_scope(scope: tuple[str, ...], path: str) -> bool:
    """As `check` would tell it of the file, for a path that `code_changes` gave."""
    extension = PurePosixPath(path).suffix
    host = path.removesuffix(extension)
    return in_scope(scope, host, extension) if is_host(host) else in_scope(scope, path)


def code_changes(file: FileChange) -> list[FileChange]:
    """One for each language that changed. Its path gains that extension, as `App.vue.ts` does."""
    if not is_host(file.path):
        return [file]
    old, new = (
        {part.extension: part.text for part in parts_of(file.path, text, is_excerpt=True)}
        for text in (file.before, file.after)
    )
    return [
        file.model_copy(update={"path": file.path + extension, "before": before, "after": after})
        for extension in sorted(old | new, reverse=True)
        if (before := old.get(extension, "")) != (after := new.get(extension, ""))
    ]
