"""Telling git how to merge the files that hold a block.

The committed attributes keep both sides' lines, which needs nothing installed. A clone in which
Rulewheel has written overrides them with `merge_driver`, which is exact.
"""

import re
import shlex
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rulewheel.errors import RulewheelError
from rulewheel_app.agents import all_agents
from rulewheel_app.destinations.instructions import INSTRUCTION_FILES
from rulewheel_app.destinations.paths import inside
from rulewheel_app.destinations.routes import CORRECTIONS_FILE
from rulewheel_app.destinations.write_together import FileEdit, content_of
from rulewheel_app.repo.checkout import RULES_FOLDER
from rulewheel_app.repo.git import git_line, run_git

ATTRIBUTES_FILE = ".gitattributes"
_BEGIN, _END = "# rulewheel:begin", "# rulewheel:end"
_OWN_LINES = re.compile(rf"^{_BEGIN}.*?^{_END}[^\n]*\n?".encode(), re.MULTILINE | re.DOTALL)
_DRIVER = "merge.rulewheel.driver"


def attributes_edit(top: Path, custom_files: Iterable[str], wanted: bool) -> FileEdit:
    """The same lines on every branch, so that adding them is no conflict either."""
    file = inside(top, ATTRIBUTES_FILE)
    lines = [f"{pattern} merge=union" for pattern in _patterns(custom_files)]
    lines.append("/.rulewheel/ast-grep/** linguist-generated")
    old = content_of(file)
    return FileEdit(ATTRIBUTES_FILE, file, old, _with_lines(old, lines if wanted else []))


def install_driver(top: Path, custom_files: Iterable[str]) -> None:
    """If Rulewheel is gone when git runs it, the file is merged like any other."""
    module = "rulewheel_app.destinations.merge_driver"
    command = f"{shlex.quote(sys.executable)} -P -m {module} %O %A %B %P; "
    command += "git merge-file -L ours -L base -L theirs %A %O %B"
    patterns = [*_patterns(custom_files), f"/{RULES_FOLDER}/*"]
    with suppress(RulewheelError, OSError):  # there may be no git
        file, lines = _own_attributes(top), [f"{one} merge=rulewheel" for one in patterns]
        # Its name is in the file, so that a Rulewheel which has moved is noticed.
        lines.append(f"# {sys.executable!a}")
        if (new := _with_lines(old := content_of(file), lines)) != old:
            run_git(top, "config", "--local", _DRIVER, command)
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(new or b"")


def remove_driver(top: Path) -> None:
    with suppress(RulewheelError, OSError):
        file = _own_attributes(top)
        if (new := _with_lines(old := content_of(file), [])) != old:
            file.write_bytes(new or b"")
            run_git(top, "config", "--local", "--remove-section", _DRIVER.rpartition(".")[0])


def _own_attributes(top: Path) -> Path:
    return top / git_line(top, "rev-parse", "--git-path", "info/attributes")


def _patterns(custom_files: Iterable[str]) -> list[str]:
    scoped = (a.scoped_file.format("rulewheel-*") for a in all_agents() if a.scoped_file)
    plain = (re.sub(r"[^\w./-]", "?", path, flags=re.ASCII) for path in sorted(custom_files))
    return [f"/{one}" for one in (*INSTRUCTION_FILES.values(), *scoped, CORRECTIONS_FILE, *plain)]


def _with_lines(old: bytes | None, lines: list[str]) -> bytes | None:
    """They come first, so that a person's own lines overrule them. None stands for no file."""
    own = "".join(f"{line}\n" for line in (_BEGIN, *lines, _END)).encode() * bool(lines)
    found = _OWN_LINES.search(old or b"")
    if (found[0].replace(b"\r\n", b"\n") if found else b"") == own:
        return old
    rest = _OWN_LINES.sub(b"", old or b"")
    return own + rest.removeprefix(BOM_UTF8) or None
