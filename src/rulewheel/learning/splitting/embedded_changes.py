"""A change to a notebook or a component, as changes to the code in it."""

from rulewheel.domain.corrections import FileChange
from rulewheel.syntax.embedded_code import is_host, parts_of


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
